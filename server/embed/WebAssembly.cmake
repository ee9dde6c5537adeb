# Links `objects` into baize_pile.wasm, a module that needs none of Emscripten's JavaScript.
# client-sample/web/pile/ loads it.

add_executable(baize_pile ${objects})
set_target_properties(baize_pile PROPERTIES
  SUFFIX .wasm RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

list(APPEND functions malloc free)
list(TRANSFORM functions PREPEND _)
list(JOIN functions , exports)
target_link_options(baize_pile PRIVATE
  --no-entry -sSTANDALONE_WASM -sEXPORTED_FUNCTIONS=${exports}
  # The memory starts at 1 MiB, and grows up to 2 GiB. After that, an allocation fails.
  -sTOTAL_STACK=131072 -sINITIAL_MEMORY=1048576 -sALLOW_MEMORY_GROWTH -sABORTING_MALLOC=0)
