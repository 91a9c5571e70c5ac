//! Structs that host and shader share, declared once.

/// A type with the same bytes in Rust and in WGSL.
pub(crate) trait Shared {
    const NAME: &str;
    const ALIGN: usize;
    /// Of a struct: the name, WGSL type, offset and size of each.
    const FIELDS: &[(&str, &str, usize, usize)] = &[];
    /// The WGSL that declares it.
    fn wgsl() -> String {
        String::new()
    }
}

macro_rules! built_in {
    ($($rust:ty => $name:literal, $align:literal;)*) => {$(
        impl Shared for $rust {
            const NAME: &str = $name;
            const ALIGN: usize = $align;
        }
    )*};
}

built_in! {
    u32 => "u32", 4;
    f32 => "f32", 4;
    [u32; 2] => "vec2u", 8;
    [f32; 2] => "vec2f", 8;
    [i32; 3] => "vec3i", 16;
    [u32; 3] => "vec3u", 16;
    [f32; 3] => "vec3f", 16;
    [f32; 4] => "vec4f", 16;
    [u32; 8] => "array<u32, 8>", 4;
    [u32; 4] => "vec4u", 16;
    [[f32; 4]; 2] => "mat2x4f", 16;
    [[f32; 4]; 3] => "mat3x4f", 16;
}

/// Declares a struct for both sides. It fails to compile where WGSL would lay it out differently.
macro_rules! shared_struct {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[$field_meta:meta])* $field:ident: $kind:ty,)*
    }) => {
        $(#[$meta])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        $vis struct $name {
            $($(#[$field_meta])* pub $field: $kind,)*
        }

        impl $crate::gpu::Shared for $name {
            const NAME: &str = stringify!($name);
            const ALIGN: usize = 16;
            const FIELDS: &[(&str, &str, usize, usize)] = &[$((
                stringify!($field),
                <$kind as $crate::gpu::Shared>::NAME,
                std::mem::offset_of!($name, $field),
                size_of::<$kind>(),
            ),)*];
            fn wgsl() -> String {
                let fields = Self::FIELDS.iter().map(|(name, kind, ..)| format!("{name}: {kind},"));
                format!("struct {} {{ {} }}\n", Self::NAME, String::from_iter(fields))
            }
        }

        const _: () = {$(
            let align = <$kind as $crate::gpu::Shared>::ALIGN;
            assert!(std::mem::offset_of!($name, $field) % align == 0);
            assert!(size_of::<$name>() % align == 0);
        )*};
    };
}

pub(crate) use shared_struct;
