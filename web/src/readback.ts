// Copying from the GPU without waiting for it. The engine's own readback would pass through wasm's
// memory, take every cloth, and leave its buffers to the garbage collector.

/** Copies the same range of some buffers. The floats that `use` gets are valid only inside it. */
export async function readBack<T>(
  device: GPUDevice,
  sources: GPUBuffer[],
  offset: number,
  bytes: number,
  use: (copies: Float32Array[]) => T,
): Promise<T> {
  const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
  const staging = device.createBuffer({ label: "readback", size: bytes * sources.length, usage });
  try {
    const encoder = device.createCommandEncoder();
    sources.forEach((source, at) => {
      encoder.copyBufferToBuffer(source, offset, staging, at * bytes, bytes);
    });
    device.queue.submit([encoder.finish()]);
    await staging.mapAsync(GPUMapMode.READ);
    const mapped = staging.getMappedRange();
    return use(sources.map((_, at) => new Float32Array(mapped, at * bytes, bytes / 4)));
  } finally {
    staging.destroy();
  }
}

/** Three floats a point, from points that take `stride` floats. A missing z is 0. */
export function points(floats: Float32Array, stride: number): Float32Array {
  const packed = new Float32Array((floats.length / stride) * 3);
  for (let from = 0, to = 0; to < packed.length; from += stride, to += 3) {
    packed[to] = floats[from];
    packed[to + 1] = floats[from + 1];
    packed[to + 2] = stride > 2 ? floats[from + 2] : 0;
  }
  return packed;
}
