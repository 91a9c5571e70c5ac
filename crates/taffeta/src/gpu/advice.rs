//! What a user can do about an error of the graphics API.

const INSTALL_DXC: &str = "Direct3D 12 fell back to its old shader compiler, FXC, which cannot compile \
    all of Taffeta's kernels. Put dxcompiler.dll, 1.8.2502 or later, beside the program or on the PATH \
    (https://github.com/microsoft/DirectXShaderCompiler/releases), or set WGPU_BACKEND=vulkan";

/// The error's text, after its cure if one is known.
pub fn with_advice(error: &wgpu::Error) -> String {
    let text = error.to_string();
    // wgpu tells which compiler it chose in no other way.
    if text.contains("FXC D3DCompile error") { format!("{INSTALL_DXC}. {text}") } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_failure_of_fxc_says_to_install_dxc() {
        let advised = |text: &str| {
            let source = Box::new(std::fmt::Error);
            with_advice(&wgpu::Error::Validation { source, description: text.into() })
        };
        let of_fxc = "Internal error: FXC D3DCompile error (0x80004005): error X8000";
        assert!(advised(of_fxc).contains("dxcompiler.dll") && advised(of_fxc).ends_with(of_fxc));
        assert_eq!(advised("Buffer is too large"), "Buffer is too large");
    }
}
