#pragma once

#include <filesystem>
#include <string>

#include "store/store.hpp"

namespace baize::store {

// Runs `work` on a file as a whole. What goes wrong comes out as a Failure that starts with `task`.
template <typename Work>
auto explain(const std::string& task, const Work& work) {
  try {
    return work();
  } catch (const Damaged& damage) {
    throw Failure(task + ": the store is damaged (" + damage.what() + "); restore a backup");
  } catch (const Failure& failure) {
    throw Failure(task + ": " + failure.what());
  } catch (const std::filesystem::filesystem_error& error) {
    throw Failure(task + ": " + error.code().message());
  }
}

}  // namespace baize::store
