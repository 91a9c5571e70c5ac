// Makes the checks of all options from their JSON Schema.

import * as is from "./checks.js";
import { checkSize } from "./geometry.js";
import { DEFINITIONS, type Mesh } from "./keys.js";

/** @internal As much of JSON Schema as tells a value's form. */
export interface Schema {
  $ref?: string;
  type?: string | string[];
  enum?: string[];
  items?: Schema;
  maxItems?: number;
  properties?: Record<string, Schema>;
  required?: string[];
  dependencies?: Record<string, string[]>;
  oneOf?: Schema[];
  anyOf?: Schema[];
  /** Its numbers may be infinite. */
  unbounded?: boolean;
  [other: string]: unknown;
}

type Name = keyof typeof DEFINITIONS;
type Checks = Record<string, is.Check<unknown>>;

/** Each refuses what is too large before it is copied into wasm. */
const SIZES: Partial<Record<Name, (checked: never) => [vertices: number, triangles: number]>> = {
  MeshKeys: ({ positions, triangles }: Mesh) => [positions.length / 3, triangles.length / 3],
  GridKeys: ({ vertices = [0, 0] }: { vertices?: number[] }) => [vertices[0] * vertices[1], 0],
};

/** @internal How a layer's table differs from the declared one. */
export interface Changes {
  /** Keys that it adds, or checks in its own way. Those that it adds are optional. */
  own?: Checks;
  /** Declared keys that it drops, with the rules that ask for them. */
  without?: readonly string[];
  /** Own keys that count among those of which it needs at least one. */
  selectors?: string[];
}

/** @internal The check of a declared table. */
export function table<T>(name: Name, changes: Changes = {}): is.Check<T> {
  return tableOf(DEFINITIONS[name], is.number, changes) as is.Check<T>;
}

/** @internal The check of one key of a declared table, where it must be given. */
export function key<T>(table: Name, name: string): is.Check<T> {
  return checkOf(DEFINITIONS[table].properties![name], is.number) as is.Check<T>;
}

/** @internal */
export const mesh = definition("MeshKeys", is.number) as is.Check<Mesh>;

function nameIn(ref: string): Name {
  return ref.split("/").pop() as Name;
}

function definition(name: Name, number: is.Check<number>): is.Check<unknown> {
  const [check, size] = [checkOf(DEFINITIONS[name], number), SIZES[name]];
  return (value, name) => {
    const checked = check(value, name);
    if (size) checkSize(name, ...size(checked as never));
    return checked;
  };
}

function checkOf(schema: Schema, inherited: is.Check<number>): is.Check<unknown> {
  const number = schema.unbounded ? is.limit : inherited;
  if (schema.$ref) return definition(nameIn(schema.$ref), number);
  if (schema.properties) return tableOf(schema, number, {});
  if (schema.anyOf) return anyOf(schema.anyOf, number);
  if (schema.enum) return is.oneOf(...schema.enum);
  if (Array.isArray(schema.type)) {
    const forms = schema.type.map((type) => ({ ...schema, type }));
    return anyOf(forms, number);
  }
  if (schema.type === "array") return listOf(schema, number);
  return { boolean: is.flag, integer: is.index, string: is.text }[schema.type!] ?? number;
}

/** A list of any length is flat if it holds numbers, or tuples of them. */
function listOf({ items = {}, maxItems }: Schema, number: is.Check<number>): is.Check<unknown> {
  const isRagged = items.type === "array" && !items.maxItems;
  if (items.$ref || isRagged) return is.listOf(checkOf(items, number));
  const isWhole = (items.items ?? items).type === "integer";
  if (maxItems) return is.tuple(maxItems, isWhole ? is.index : number);
  return isWhole ? is.indices(items.maxItems ?? 1) : is.floats(items.maxItems ?? 1, number);
}

/** A value is held to the form of its own type, so that the error is about that form. */
function anyOf(forms: Schema[], number: is.Check<number>): is.Check<unknown> {
  const types = forms.map((form) => (form.$ref ? DEFINITIONS[nameIn(form.$ref)] : form).type);
  const checks = forms.map((form) => checkOf(form, number));
  return (value, name) => {
    const wanted = [is.isList(value) ? "array" : typeof value, "array"];
    const place = wanted.map((type) => types.indexOf(type)).find((place) => place >= 0);
    return checks[place ?? 0](value, name);
  };
}

function tableOf(schema: Schema, number: is.Check<number>, changes: Changes): is.Check<unknown> {
  const { own = {}, without = [], selectors = [] } = changes;
  const keys: Checks = {};
  const add = (key: string, check: is.Check<unknown>) =>
    (keys[key] = schema.required?.includes(key) ? check : is.optional(check));
  for (const [key, form] of Object.entries(schema.properties!)) {
    if (!without.includes(key)) add(key, checkOf(form, number));
  }
  Object.entries(own).forEach(([key, check]) => add(key, check));
  const among = (forms: Schema[] = []) =>
    forms.flatMap((form) => form.required!).filter((key) => !without.includes(key));
  const [one, some] = [among(schema.oneOf), [...selectors, ...among(schema.anyOf)]];
  let check = is.object(keys);
  if (one.length > 0) check = is.withOneOf(one, check);
  if (some.length > 0) check = is.withSomeOf(some, check);
  for (const [key, [needed]] of Object.entries(schema.dependencies ?? {})) {
    check = is.withOnly(needed, key, check);
  }
  return check;
}
