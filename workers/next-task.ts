const { port1, port2 } = new MessageChannel();

// A timer would do, but browsers stretch those to 4 ms, and to a second in a hidden tab.
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    port1.onmessage = () => resolve();
    port2.postMessage(null);
  });
}
