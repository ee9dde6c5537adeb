#pragma once

#include "baize_pile.h"

namespace baize::embed {

// This is thrown for bad input, before anything has changed. The C functions return its number.
struct Error {
  int number;
};

inline void require(bool condition, int error_number) {
  if (!condition) throw Error{error_number};
}

}  // namespace baize::embed
