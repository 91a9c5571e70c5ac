//! Lists of structs, stored so that neighbouring invocations read neighbouring memory.
//!
//! A struct is cut into rows of 16 bytes, and a batch of items keeps each row together. An array of
//! whole structs, read field by field, costs a GPU several times as many lines of its cache.

use super::Shared;
use bytemuck::Pod;

/// The items of a batch.
pub(crate) const BATCH: usize = 32;

/// The size of a buffer for this many items.
pub(crate) fn bytes<T>(items: u64) -> u64 {
    items.next_multiple_of(BATCH as u64) * size_of::<T>() as u64
}

/// The items, in the order that they are stored.
pub(crate) fn arrange<T: Pod>(items: &[T]) -> Vec<[u32; 4]> {
    let count = size_of::<T>() / 16;
    let mut rows = vec![[0; 4]; bytes::<T>(items.len() as u64) as usize / 16];
    for (at, &row) in bytemuck::cast_slice::<T, [u32; 4]>(items).iter().enumerate() {
        let item = at / count;
        rows[(item / BATCH * count + at % count) * BATCH + item % BATCH] = row;
    }
    rows
}

/// Declares the struct, and a buffer of them. For `Point` with a field `at`, the buffer
/// is `points`, and there are `point_at(index)`, `set_point_at(index, value)`, `load_point(index)`
/// and `store_point(index, value)`. A setter may write the rest of its row again.
pub(crate) fn wgsl<T: Shared>() -> String {
    let (name, item, rows) = (T::NAME, T::NAME.to_lowercase(), size_of::<T>() / 16);
    let place = |row: usize| format!("{item}s[first_row_of_{item}(index) + {}u]", row * BATCH);
    let mut text = T::wgsl()
        + &format!(
            "var<storage, read_write> {item}s: array<vec4u>;
             fn first_row_of_{item}(index: u32) -> u32 {{
                 return index / {BATCH}u * {}u + index % {BATCH}u;
             }}\n",
            rows * BATCH
        );
    let (mut loads, mut stores) = (Vec::new(), vec![Vec::new(); rows]);
    for &(field, kind, offset, size) in T::FIELDS {
        let (row, first, end) = (place(offset / 16), offset % 16 / 4, (offset % 16 + size) / 4);
        let bits = ["u32", "vec2u", "vec3u", "vec4u"][end - first - 1];
        let [before, own, after] = [0..first, first..end, end..4].map(|lanes| &"xyzw"[lanes]);
        let kept = |lanes: &str| (!lanes.is_empty()).then(|| format!("row.{lanes}"));
        let parts = [kept(before), Some(format!("bitcast<{bits}>(value)")), kept(after)];
        text += &format!(
            "fn {item}_{field}(index: u32) -> {kind} {{
                 let row = {row};
                 return bitcast<{kind}>(row.{own});
             }}
             fn set_{item}_{field}(index: u32, value: {kind}) {{
                 let row = {row};
                 {row} = vec4u({});
             }}\n",
            Vec::from_iter(parts.into_iter().flatten()).join(", ")
        );
        loads.push(format!("{item}_{field}(index)"));
        stores[offset / 16].push(format!("bitcast<{bits}>(value.{field})"));
    }
    let store = |row: usize| format!("{} = vec4u({});", place(row), stores[row].join(", "));
    text + &format!(
        "fn load_{item}(index: u32) -> {name} {{ return {name}({}); }}
         fn store_{item}(index: u32, value: {name}) {{ {} }}\n",
        loads.join(", "),
        String::from_iter((0..rows).map(store))
    )
}
