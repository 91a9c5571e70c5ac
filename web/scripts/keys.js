// Writes src/keys.ts from keys.schema.json: the types of all options, and the schema that checks them.

import { readFile, writeFile } from "node:fs/promises";
import { compile } from "json-schema-to-typescript";

const file = (name) => new URL(`../${name}`, import.meta.url);

/** The definitions that have a name in TypeScript. Any other is written out where it is used. */
const NAMES = {
  BindKeys: "Bind",
  BoxKeys: "Box",
  CharacterOptions: "CharacterOptions",
  ClothOptions: "ClothOptions",
  ColliderOptions: "ColliderOptions",
  FabricKeys: "FabricOptions",
  IgnoreOptions: "IgnoreOptions",
  InertiaKeys: "Inertia",
  JointKeys: "Joint",
  MeshKeys: "Mesh",
  MorphTargetKeys: "MorphTarget",
  ParticlesOptions: "ParticlesOptions",
  PinOptions: "Pin",
  PoseKeys: "Pose",
  PresetName: "FabricPreset",
  RegionOptions: "Region",
  RopeOptions: "RopeOptions",
  SettingsKeys: "Settings",
  SolidStateOptions: "SolidState",
  SkinKeys: "Skin",
  StitchKeys: "StitchOptions",
  StitchSideOptions: "StitchSide",
};

/**
 * Those that have a second type, which also takes objects for vectors. A program may read what it
 * has typed with the first, so a released member of that can never be widened.
 */
const INPUT_NAMES = {
  BoxKeys: "BoxInput",
  CharacterOptions: "CharacterInput",
  ClothOptions: "ClothInput",
  ColliderOptions: "ColliderInput",
  ParticlesOptions: "ParticlesInput",
  PinOptions: "PinInput",
  PoseKeys: "PoseInput",
  RegionOptions: "RegionInput",
  RopeOptions: "RopeInput",
  SettingsKeys: "SettingsInput",
  SolidStateOptions: "SolidStateInput",
  StitchKeys: "StitchInput",
  StitchSideOptions: "StitchSideInput",
};

/** Members whose type the schema cannot say. */
const TYPES = {
  wornBy: "Character",
  cloth: "Cloth",
  lines: "readonly Numbers[]",
  collider: "Collider | Character",
  dimensions: "2 | 3",
  color: "string | Numbers",
};

/** Members that were released with a narrower type than they take, or in another order. */
const RELEASED = {
  grid: "{ size: Numbers; vertices: Numbers }",
  halfSize: "Vector",
  maxDistance: "number | Numbers | { graded: number }",
  plane: "{ point?: Vector; normal?: Vector }",
};

const HEAD = `// Made by scripts/keys.js from keys.schema.json. Edit crates/taffeta-keys instead.

import type { Character } from "./character.js";
import type { Cloth } from "./cloth.js";
import type { Collider } from "./collider.js";
import type { Numbers, QuaternionInput, Vector, VectorInput } from "./geometry.js";
import type { Schema } from "./schema.js";
`;

const camelCase = (key) => key.replace(/_([a-z])/g, (_, letter) => letter.toUpperCase());
const mapEntries = (object, change) => Object.fromEntries(Object.entries(object).map(change));

/** Spells keys as JavaScript does, and unwraps a choice of one form. */
function inJavaScript(key, value) {
  if (key === "description") return value.replace(/`\w+`/g, camelCase);
  if (key === "required") return value.map(camelCase);
  if (key === "properties") return mapEntries(value, ([key, form]) => [camelCase(key), form]);
  if (key === "dependencies") {
    return mapEntries(value, ([key, needed]) => [camelCase(key), needed.map(camelCase)]);
  }
  if (value?.anyOf?.length !== 1) return value;
  const { anyOf, ...rest } = value;
  return { ...rest, ...anyOf[0] };
}

const { definitions } = JSON.parse(await readFile(file("keys.schema.json"), "utf8"), inJavaScript);

/** A schema of just what the types show. Lists of numbers are flat, and rules are left to checks. */
function typeOf(schema, isInput) {
  const { $ref, anyOf, items, properties, required = [], description } = schema;
  const named = (tsType) => ({ description, tsType });
  if ($ref) {
    const name = $ref.split("/").pop();
    const own = (isInput && INPUT_NAMES[name]) || NAMES[name];
    return own ? named(own) : { ...typeOf(definitions[name], isInput), description };
  }
  if (properties) {
    const member = (key) => {
      const fixed = TYPES[key] ?? (isInput ? undefined : RELEASED[key]);
      const { description } = properties[key];
      return [key, fixed ? { description, tsType: fixed } : typeOf(properties[key], isInput)];
    };
    const optional = Object.keys(properties).filter((key) => !required.includes(key));
    const members = Object.fromEntries([...optional, ...required].map(member));
    return { description, type: "object", properties: members, required };
  }
  if (anyOf) return { description, anyOf: anyOf.map((form) => typeOf(form, isInput)) };
  if (schema.type !== "array") return { description, type: schema.type, enum: schema.enum };
  if (items.$ref) return named(`readonly ${typeOf(items, isInput).tsType}[]`);
  const tuples = isInput ? { 3: "VectorInput", 4: "QuaternionInput" } : { 3: "Vector" };
  return named(tuples[schema.maxItems] ?? "Numbers");
}

function declare(names, isInput) {
  const options = { additionalProperties: false, bannerComment: "", style: { printWidth: 100 } };
  return Object.entries(names).map(([definition, name]) => {
    const withoutUndefined = JSON.stringify(typeOf(definitions[definition], isInput));
    return compile(JSON.parse(withoutUndefined), name, options);
  });
}

const types = await Promise.all([...declare(NAMES, false), ...declare(INPUT_NAMES, true)]);
const checked = JSON.stringify(definitions, (key, it) => (key === "description" ? undefined : it));
const names = Object.keys(definitions).map((name) => JSON.stringify(name));
const schema = `/** @internal */
export const DEFINITIONS: Record<${names.join(" | ")}, Schema> = ${checked};
`;
await writeFile(file("src/keys.ts"), [HEAD, ...types, schema].join("\n"));
