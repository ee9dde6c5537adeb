// build.js bundles the module that CMake has built, under this name.
declare module "baize_pile.wasm" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
