// Checks the form of what a page passes, before it reaches wasm. The engine checks the ranges.

import { TaffetaError } from "./error.js";

/** Returns a value in the form that the engine takes, or throws an error that says `name`. */
export type Check<T> = (value: unknown, name: string) => T;

const LARGEST_FLOAT = 3.4e38;
const LARGEST_INDEX = 2 ** 32 - 1;

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !isList(value);
}

function describe(value: unknown): string {
  if (isList(value)) return `a list of ${value.length}`;
  if (isRecord(value)) return "an object";
  if (typeof value === "string") return JSON.stringify(value.slice(0, 40));
  if (typeof value === "bigint") return `${value}n`;
  return typeof value === "function" ? "a function" : String(value);
}

export function invalid(name: string, value: unknown, expected: string): TaffetaError {
  return new TaffetaError("invalidValue", `${name} is ${describe(value)}, but must be ${expected}`);
}

export function atMost(what: string, needed: number, limit: number): void {
  if (needed > limit) {
    const message = `too large: ${what} would be ${needed}, and the limit is ${limit}`;
    throw new TaffetaError("tooLarge", message);
  }
}

function rule<T>(holds: (value: unknown) => boolean, expected: string): Check<T> {
  return (value, name) => {
    if (!holds(value)) throw invalid(name, value, expected);
    return value as T;
  };
}

export const number = rule<number>(
  (value) => typeof value === "number" && Math.abs(value) <= LARGEST_FLOAT,
  "a finite number",
);

/** For bounds, which may be infinite. */
export const limit = rule<number>(
  (value) => typeof value === "number" && !Number.isNaN(value),
  "a number",
);

export const index = rule<number>(
  (value) => typeof value === "number" && value >>> 0 === value,
  `a whole number from 0 to ${LARGEST_INDEX}`,
);

export const flag = rule<boolean>((value) => typeof value === "boolean", "true or false");

export const text = rule<string>((value) => typeof value === "string", "a string");

export function oneOf<const T>(...choices: T[]): Check<T> {
  const expected = `one of ${choices.map(describe).join(", ")}`;
  return rule((value) => choices.includes(value as T), expected);
}

export function optional<T>(check: Check<T>): Check<T | undefined> {
  return (value, name) => (value === undefined ? undefined : check(value, name));
}

export function listOf<T>(check: Check<T>): Check<T[]> {
  return (value, name) => {
    if (!Array.isArray(value)) throw invalid(name, value, "an array");
    return Array.from(value, (item, at) => check(item, `${name}[${at}]`));
  };
}

/** Any list of numbers, as a typed array. One that is of that type already is not copied. */
function packed<T extends Float32Array | Uint32Array>(
  Type: new (items: ArrayLike<number>) => T,
  item: Check<number>,
  multiple: number,
): Check<T> {
  return (value, name) => {
    if (!isList(value)) throw invalid(name, value, "an array or a typed array of plain numbers");
    atMost(`the numbers of ${name}`, value.length, 2 ** 26);
    let at = 0;
    try {
      for (; at < value.length; at++) item(value[at], name);
    } catch {
      // Naming every item would cost more than checking it.
      item(value[at], `${name}[${at}]`);
    }
    if (value.length % multiple !== 0) {
      throw invalid(`the length of ${name}`, value.length, `a multiple of ${multiple}`);
    }
    return value instanceof Type ? value : new Type(value as ArrayLike<number>);
  };
}

export const floats = (multiple: number, item = number): Check<Float32Array> =>
  packed<Float32Array>(Float32Array, item, multiple);

export const indices = (multiple: number): Check<Uint32Array> =>
  packed<Uint32Array>(Uint32Array, index, multiple);

/** A list of this length. For 3 or 4, an object with x, y, z and w will do, as three.js has them. */
export function tuple(length: number, item = number): Check<number[]> {
  const parts = { 3: ["x", "y", "z"], 4: ["x", "y", "z", "w"] }[length];
  const expected = `an array or a typed array of ${length} numbers`;
  return (value, name) => {
    if (isList(value) && value.length === length) {
      return Array.from(value, (part, at) => item(part, `${name}[${at}]`));
    }
    // An Euler is in radians, and a quaternion is not a vector.
    if (parts && isRecord(value) && !value.isEuler && "w" in value === (length === 4)) {
      return parts.map((part) => item(value[part], `${name}.${part}`));
    }
    throw invalid(
      name,
      value,
      parts ? `${expected}, or ${length === 3 ? "a vector" : "a quaternion"}` : expected,
    );
  };
}

/** An object with these keys and no others. */
export function object<Keys extends Record<string, Check<unknown>>>(
  keys: Keys,
): Check<{ [Key in keyof Keys]: ReturnType<Keys[Key]> }> {
  return (value, name) => {
    if (!isRecord(value)) throw invalid(name, value, "an object");
    // A Box3 of three.js is a box, but for its flag.
    const stray = Object.keys(value).find((key) => !Object.hasOwn(keys, key) && key !== "isBox3");
    if (stray !== undefined) {
      const known = Object.keys(keys).join(", ");
      const message = `${name} has the unknown key ${describe(stray)}; its keys are ${known}`;
      throw new TaffetaError("invalidValue", message);
    }
    const each = Object.entries(keys).map(([key, check]) => [
      key,
      check(value[key], `${name}.${key}`),
    ]);
    return Object.fromEntries(each);
  };
}

/** Adds the rule that exactly one of these keys is given. */
export function withOneOf<Key extends string, T extends Record<Key, unknown>>(
  keys: Key[],
  check: Check<T>,
): Check<T> {
  return (value, name) => {
    const checked = check(value, name);
    const given = keys.filter((key) => checked[key] !== undefined);
    if (given.length !== 1) {
      const has = given.length > 0 ? given.join(" and ") : "none";
      const message = `${name} needs exactly one of ${keys.join(", ")}, but has ${has}`;
      throw new TaffetaError("invalidValue", message);
    }
    return checked;
  };
}

/** Adds the rule that at least one of these keys is given. */
export function withSomeOf<T extends Record<string, unknown>>(
  keys: string[],
  check: Check<T>,
): Check<T> {
  return (value, name) => {
    const checked = check(value, name);
    if (keys.some((key) => checked[key] !== undefined)) return checked;
    throw new TaffetaError("invalidValue", `${name} needs one of ${keys.join(", ")}, but has none`);
  };
}

/** Adds the rule that a key is given only together with another. */
export function withOnly<T extends Record<string, unknown>>(
  needed: string,
  key: string,
  check: Check<T>,
): Check<T> {
  return (value, name) => {
    const checked = check(value, name);
    if (checked[key] === undefined || checked[needed] !== undefined) return checked;
    throw new TaffetaError("invalidValue", `${name}.${key} needs ${name}.${needed} too`);
  };
}
