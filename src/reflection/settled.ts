/** Like `Promise.all`, but nothing is left running when it rejects. */
export async function settled<T>(work: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
