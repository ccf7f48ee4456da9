import { describe, expect, it } from 'vitest';
import { splitAtClosing } from './problem.ts';

describe('splitAtClosing', () => {
  it('cuts at the last #### line and trims nothing', () => {
    expect(splitAtClosing('a\n#### 1\nb \n#### 2').text).toBe('a\n#### 1\nb ');
    expect(splitAtClosing('a #### 1\n').text).toBe('a #### 1\n');
  });
});
