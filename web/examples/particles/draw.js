// Draws a set of particles straight from its buffers, with plain WebGPU.

const SHADER = /* wgsl */ `
  struct Corner { @builtin(position) clip: vec4f, @location(0) offset: vec2f }

  @vertex fn corner(@builtin(vertex_index) index: u32, @location(0) center: vec3f) -> Corner {
    let offset = vec2f(f32(index & 1), f32(index >> 1)) * 2 - 1;
    return Corner(vec4f(center.xy + 0.01 * offset, 0, 1), offset);
  }

  @fragment fn disc(corner: Corner) -> @location(0) vec4f {
    if length(corner.offset) > 1 { discard; }
    return vec4f(1, 0.6, 0.25, 1);
  }`;

export function particleDrawer(device, canvas) {
  const context = canvas.getContext("webgpu");
  const format = navigator.gpu.getPreferredCanvasFormat();
  context.configure({ device, format, alphaMode: "premultiplied" });

  const module = device.createShaderModule({ code: SHADER });
  const attributes = [{ shaderLocation: 0, format: "float32x3", offset: 0 }];
  const pipeline = device.createRenderPipeline({
    layout: "auto",
    vertex: { module, buffers: [{ arrayStride: 12, stepMode: "instance", attributes }] },
    fragment: { module, targets: [{ format }] },
    primitive: { topology: "triangle-strip" },
  });

  return ({ current, count }) => {
    const encoder = device.createCommandEncoder();
    const view = context.getCurrentTexture().createView();
    const colorAttachments = [{ view, loadOp: "clear", storeOp: "store" }];
    const pass = encoder.beginRenderPass({ colorAttachments });
    pass.setPipeline(pipeline);
    pass.setVertexBuffer(0, current);
    pass.draw(4, count);
    pass.end();
    device.queue.submit([encoder.finish()]);
  };
}
