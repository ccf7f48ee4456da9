export interface Traffic {
  dispatches: number;
  submits: number;
  bytesUploaded: number;
  bytesReadBack: number;
}

const MAP_READ = 1;

/** From now on, counts what every device in this worker is asked to do. The result is live. */
export function watchTraffic(): Traffic {
  const traffic = { dispatches: 0, submits: 0, bytesUploaded: 0, bytesReadBack: 0 };
  overhear(GPUComputePassEncoder.prototype, 'dispatchWorkgroups', () => traffic.dispatches++);
  overhear(
    GPUComputePassEncoder.prototype,
    'dispatchWorkgroupsIndirect',
    () => traffic.dispatches++,
  );
  overhear(GPUQueue.prototype, 'submit', () => traffic.submits++);
  overhear(GPUQueue.prototype, 'writeBuffer', (_queue, [, , data, offset = 0, size]) => {
    // Offset and size count elements where the data is a typed array.
    const unit = (data as Partial<Uint8Array>).BYTES_PER_ELEMENT ?? 1;
    traffic.bytesUploaded += size === undefined ? data.byteLength - offset * unit : size * unit;
  });
  overhear(GPUDevice.prototype, 'createBuffer', (_device, [{ mappedAtCreation, size }]) => {
    if (mappedAtCreation) traffic.bytesUploaded += size;
  });
  overhear(GPUBuffer.prototype, 'mapAsync', (buffer, [mode, offset = 0, size]) => {
    traffic[mode === MAP_READ ? 'bytesReadBack' : 'bytesUploaded'] += size ?? buffer.size - offset;
  });
  return traffic;
}

function overhear<Key extends string, Target extends Record<Key, (...given: never[]) => unknown>>(
  prototype: Target,
  method: Key,
  hear: (target: Target, given: Parameters<Target[Key]>) => void,
): void {
  prototype[method] = new Proxy(prototype[method], {
    apply(original, target, given) {
      hear(target, given as Parameters<Target[Key]>);
      return Reflect.apply(original, target, given);
    },
  });
}
