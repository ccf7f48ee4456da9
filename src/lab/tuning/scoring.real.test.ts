import { expect, it } from 'vitest';
import { loadModel } from '../../engine/load-model.ts';
import reference from './fixtures/pytorch.json' with { type: 'json' };
import { ifdOf, lossOn, reverseIfdOf } from './scoring.ts';

it('IFD, r-IFD and loss are within 0.1% of float32 PyTorch', async () => {
  const model = await loadModel(reference.model, { precision: 'f32' });
  for (const { prompt, answer, ...expected } of reference.cases) {
    const { nats, tokens } = await lossOn(model, prompt, answer);
    const found = {
      ifd: await ifdOf(model, prompt, answer),
      reverseIfd: await reverseIfdOf(model, prompt, answer),
      loss: nats / tokens,
    };
    for (const name in expected) {
      expect(Math.abs(found[name] / expected[name] - 1), `${name} of ${answer}`).toBeLessThan(1e-3);
    }
  }
});
