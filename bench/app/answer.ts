import { hash32 } from '../../src/engine/checksum.ts';
import type { Token } from '../../src/engine/model.ts';
import { createRandom } from '../../src/engine/random.ts';

const FENCE = '```';

const CODE = [
  (rate: number) => `${FENCE}python
def balance(deposit: float, years: int, rate: float = 0.0${rate}) -> float:
    """What a deposit grows to, with interest added once a year."""
    for year in range(1, years + 1):
        deposit += round(deposit * rate, 2)
        print(f"Year {year}: {deposit:,.2f}")
    return deposit
${FENCE}`,
  (rate: number) => `${FENCE}typescript
export function balances(deposit: number, years: number, rate = 0.0${rate}): number[] {
  // One entry for each year, the first included.
  return Array.from({ length: years + 1 }, (_, year) => deposit * (1 + rate) ** year);
}
${FENCE}`,
  (rate: number) => `${FENCE}sql
SELECT name, ROUND(balance * 1.0${rate}, 2) AS next_year
FROM accounts
WHERE balance > 0
ORDER BY next_year DESC;
${FENCE}`,
];

const section = (rate: number): string => String.raw`## Saving at ${rate} per cent

Interest that is left in an account **earns interest itself**, so a balance grows faster each year. With a deposit $P$ and a rate $r = 0.0${rate}$, the balance after $n$ years is:

$$
B_n = P \left(1 + \frac{${rate}}{100}\right)^n = \sum_{k=0}^{n} \binom{n}{k} P r^k
$$

1. In the first year, 200 × ${rate} = ${200 * rate} pence is added.
2. In the second, the *new* balance earns interest, which is a little more.
   - Banks in London and New York round to the nearest cent or penny.
   - The function ${'`round`'} does the same here.

| Year | Balance |
| ---- | ------- |
| 0 | 200.00 |
| 1 | ${200 + 2 * rate}.00 |

${CODE[rate % CODE.length](rate)}

`;

/** Pieces about as long as a real tokenizer's, each with five alternatives. */
export function tokensIn(text: string): Token[] {
  const random = createRandom(text.length);
  return (text.match(/ ?[A-Za-z]{1,8}|\s+(?!\S)|\s|\d|[^\sA-Za-z\d]{1,2}/g) ?? []).map((piece) => {
    const choose = (text: string, rank: number): Token['alternatives'][number] => ({
      id: hash32(text) % 49_000,
      text,
      logprob: -rank - random.float(),
    });
    const alternatives = [
      piece,
      ...[1, 2, 3, 4].map(() => ` w${Math.floor(5000 ** random.float())}`),
    ].map(choose);
    return { ...alternatives[0], entropyBits: 5 * random.float() ** 2, alternatives };
  });
}

/** Markdown with prose, lists, tables, formulae and code in three languages. */
export function answerOf(length: number): Token[] {
  const sections = Array.from({ length: 9 }, (_, index) => section(index + 1));
  return tokensIn(sections.join('')).slice(0, length);
}
