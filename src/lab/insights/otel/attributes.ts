/** OTLP's JSON form of a value. It writes 64-bit integers as strings. */
type AnyValue =
  | { stringValue: string }
  | { boolValue: boolean }
  | { intValue: string }
  | { doubleValue: number }
  | { arrayValue: { values: AnyValue[] } };

export interface KeyValue {
  key: string;
  value: AnyValue;
}

/** A bigint is written as an integer and a number as a double, so that a key keeps one type. */
type Value = string | boolean | bigint | number | string[];

export type Attributes = Record<string, Value | null | undefined>;

export function integer(value: number | null | undefined): bigint | undefined {
  return Number.isFinite(value) ? BigInt(Math.round(value!)) : undefined;
}

/** Leaves out what has no value, and a number that JSON cannot hold. */
export function keyValues(attributes: Attributes): KeyValue[] {
  return Object.entries(attributes).flatMap(([key, value]) =>
    value === null || value === undefined || (typeof value === 'number' && !Number.isFinite(value))
      ? []
      : [{ key, value: anyValue(value) }],
  );
}

function anyValue(value: Value): AnyValue {
  switch (typeof value) {
    case 'string':
      // Protobuf refuses half of a surrogate pair, which a reply that was cut off may end with.
      return { stringValue: value.replace(/\p{Surrogate}/gu, '\uFFFD') };
    case 'boolean':
      return { boolValue: value };
    case 'bigint':
      return { intValue: String(value) };
    case 'number':
      return { doubleValue: value };
    default:
      return { arrayValue: { values: value.map(anyValue) } };
  }
}
