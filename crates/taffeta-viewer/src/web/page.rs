//! What the viewer asks of the JavaScript around it.

use wasm_bindgen::prelude::*;
use web_sys::js_sys::Promise;

#[wasm_bindgen(typescript_custom_section)]
const PAGE_TYPE: &str = "
export interface Page {
  /** Whether the canvas shares its page, whose scrolling it must then leave alone. */
  readonly embedded: boolean;
  readonly controls: boolean;
  readonly inView: boolean;
  /** The viewer sets it too. */
  paused: boolean;
  /** Compiles kernels in the background, for when wgpu asks this device for them. */
  compile(device: GPUDevice, names: string[], sources: string[]): Promise<unknown>;
  /** The first picture on a device is done. */
  appear(): void;
  /** The device is lost, and the viewer starts again. */
  vanish(): void;
  showWidgets(json: string): void;
  takePressedWidget(): string | undefined;
  /** What is on show has changed. A built-in scene comes with its name and its overrides. */
  follow(scene: string | undefined, overrides: string[], unsaved: boolean): void;
  /** Lets the user choose files, which are then dropped on the canvas. */
  chooseFiles(): void;
  download(name: string, text: string): void;
  /** A notice for which there is no panel. */
  warn(notice: string): void;
  fail(cause: string): void;
}";

#[wasm_bindgen]
extern "C" {
    /// The viewer's own page, or a `<taffeta-cloth>`.
    #[wasm_bindgen(typescript_type = "Page")]
    pub type Page;

    #[wasm_bindgen(method, getter)]
    pub(super) fn embedded(this: &Page) -> bool;

    #[wasm_bindgen(method, getter)]
    pub(super) fn controls(this: &Page) -> bool;

    #[wasm_bindgen(method, getter, js_name = inView)]
    pub(super) fn in_view(this: &Page) -> bool;

    #[wasm_bindgen(method, getter)]
    pub(super) fn paused(this: &Page) -> bool;

    #[wasm_bindgen(method, setter)]
    pub(super) fn set_paused(this: &Page, paused: bool);

    #[wasm_bindgen(method)]
    pub(super) fn compile(
        this: &Page,
        device: &JsValue,
        names: Vec<String>,
        sources: Vec<String>,
    ) -> Promise;

    #[wasm_bindgen(method)]
    pub(super) fn appear(this: &Page);

    #[wasm_bindgen(method)]
    pub(super) fn vanish(this: &Page);

    #[wasm_bindgen(method, js_name = showWidgets)]
    pub(super) fn show_widgets(this: &Page, json: &str);

    #[wasm_bindgen(method, js_name = takePressedWidget)]
    pub(super) fn take_pressed_widget(this: &Page) -> Option<String>;

    #[wasm_bindgen(method)]
    pub(super) fn follow(this: &Page, scene: Option<&str>, overrides: Vec<String>, unsaved: bool);

    #[wasm_bindgen(method, js_name = chooseFiles)]
    pub(super) fn choose_files(this: &Page);

    #[wasm_bindgen(method)]
    pub(super) fn download(this: &Page, name: &str, text: &str);

    #[wasm_bindgen(method)]
    pub(super) fn warn(this: &Page, notice: &str);

    #[wasm_bindgen(method)]
    pub(super) fn fail(this: &Page, cause: &str);
}
