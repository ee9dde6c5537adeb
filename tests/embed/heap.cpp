#include "embed/heap.hpp"

#include <malloc.h>

#include <cstdlib>
#include <new>
#include <optional>

namespace baize::tests::heap {
namespace {

std::size_t used_bytes = 0;
std::optional<std::size_t> successes_left;
bool has_failed = false;

void* allocate(std::size_t size) {
  if (successes_left == 0U) {
    has_failed = true;
    return nullptr;
  }
  if (successes_left) --*successes_left;
  void* block = std::malloc(size);
  used_bytes += malloc_usable_size(block);
  return block;
}

void release(void* block) {
  used_bytes -= malloc_usable_size(block);
  std::free(block);
}

}  // namespace

std::size_t bytes_in_use() { return used_bytes; }

Shortage::Shortage(std::size_t successes) {
  successes_left = successes;
  has_failed = false;
}

Shortage::~Shortage() { successes_left.reset(); }

bool Shortage::has_struck() { return has_failed; }

}  // namespace baize::tests::heap

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return baize::tests::heap::allocate(size);
}

void* operator new(std::size_t size) {
  void* block = baize::tests::heap::allocate(size);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void operator delete(void* block) noexcept { baize::tests::heap::release(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { operator delete(block); }
