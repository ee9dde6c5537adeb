#pragma once

namespace baize {

// Starts to fetch the memory into the processor's cache. It is only a hint, so a compiler that has
// no way to say it does nothing.
inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
  __builtin_prefetch(address);
  // Without this, g++ removes a function that only prefetches, since that has no effect.
  asm volatile("");
#endif
}

}  // namespace baize
