//! Enums that are read and written by name.

/// Declares an enum with `ALL`, `name`, `Display` and `FromStr`, from one list of its names.
macro_rules! named_enum {
    ($(#[$doc:meta])* $kind:literal $type:ident {
        $($(#[$variant_doc:meta])* $variant:ident = $name:literal,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $type {
            $($(#[$variant_doc])* #[doc = concat!("\n\nNamed `", $name, "`.")] $variant,)*
        }

        impl $type {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name that it is parsed from.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::SimError;

            fn from_str(name: &str) -> Result<Self, Self::Err> {
                Self::ALL.iter().copied().find(|known| known.name() == name).ok_or_else(|| {
                    let choices = [$($name),*].join(", ");
                    $crate::SimError::Unknown { kind: $kind, name: name.to_owned(), choices }
                })
            }
        }
    };
}

pub(crate) use named_enum;
