#include "service/tables/loader.hpp"

#include <spdlog/spdlog.h>

#include <utility>
#include <vector>

#include "codec/refusal.hpp"
#include "codec/replay.hpp"

namespace baize::service {
namespace {

// This much is read at a time, so that other tables' commits get through in between.
constexpr std::size_t kPieceBytes = kMebibyte;
// Less than this is rebuilt in a few milliseconds, so it need not queue behind large tables.
constexpr std::size_t kQuickBytes = 64 * kKibibyte;

// A load takes the name, and then reads and rebuilds in turn until no record is left. Its steps run
// on different threads, but one after another, so its members need no lock.
class Loader : public std::enable_shared_from_this<Loader> {
 public:
  Loader(TablesContext& context, std::string name, IfDamaged if_damaged, Strand& strand,
         std::function<void(Loaded&)> done)
      : context_(context),
        name_(std::move(name)),
        if_damaged_(if_damaged),
        strand_(strand),
        done_(std::move(done)),
        stored_(context.limits) {}

  void start() { context_.runtime.store_strand().post(step(&Loader::take)); }

 private:
  void take() {
    head_ = context_.store.take(name_);
    loaded_.term = head_.term;
    // The name may have been purged once, with its keys.
    stored_.keys.note_forgotten(head_.purged_through);
    context_.on_term(head_.term);
    read();
  }

  void discard() {
    context_.store.discard(name_);
    spdlog::warn("table {} was damaged, and a dealer has given it up", name_);
    piece_.clear();
    stored_ = StoredState(context_.limits);
    loaded_ = {};
    loaded_.was_discarded = true;
    take();
  }

  void read() {
    if (head_.records != 0) piece_ = context_.store.read(name_, loaded_.records, kPieceBytes);
    for (const std::string& record : piece_) loaded_.bytes += record.size();
    if (loaded_.bytes < kQuickBytes) {
      strand_.post(step(&Loader::rebuild));
    } else {
      context_.runtime.post_long(step(&Loader::rebuild));
    }
  }

  void rebuild() {
    for (const std::string& record : piece_) {
      stored_.replay(record, head_.generation);
      ++loaded_.records;
    }
    if (loaded_.records < head_.records) {
      context_.runtime.store_strand().post(step(&Loader::read));
      return;
    }
    loaded_.state =
        std::make_unique<TableState>(name_, std::move(stored_), head_.generation, context_.limits,
                                     context_.counter, context_.runtime);
    finish();
  }

  // Makes a task of one step, and ends the load if that step throws.
  Task step(void (Loader::*work)()) {
    return [self = shared_from_this(), work] {
      try {
        (*self.*work)();
      } catch (const codec::Damaged& damage) {
        self->report_damage("record " + std::to_string(self->loaded_.records) +
                            " makes no sense: " + damage.what());
      } catch (const store::Damaged& damage) {
        self->report_damage(damage.what());
      } catch (const store::Moved& moved) {
        self->redirect(moved.owner());
      } catch (const store::Failure& failure) {
        self->report_failure(failure.what());
      }
    };
  }

  void redirect(const store::Node& owner) {
    loaded_.may_be_elsewhere = true;
    if (owner.address.empty()) {
      fail(v1::CODE_UNAVAILABLE, "the table is changing hands; try again soon");
      return;
    }
    loaded_.refusal = codec::make_refusal(v1::CODE_MOVED,
                                          "table \"" + name_ + "\" is served by " + owner.address);
    v1::Node& node = *loaded_.refusal.mutable_owner();
    node.set_address(owner.address);
    const bool is_url = owner.http_address.find("://") != std::string::npos;
    *(is_url ? node.mutable_websocket_url() : node.mutable_http_address()) = owner.http_address;
    finish();
  }

  void report_failure(const char* problem) {
    loaded_.may_be_elsewhere = context_.cluster != nullptr && context_.cluster->term() == 0;
    // The end of a lease is logged once, and not for each table.
    if (!loaded_.may_be_elsewhere) spdlog::error("table {} cannot be loaded: {}", name_, problem);
    context_.observer.store_failed();
    fail(v1::CODE_UNAVAILABLE,
         "the store is failing, so the table cannot be loaded; try again soon");
  }

  void report_damage(const std::string& problem) {
    if (std::exchange(if_damaged_, IfDamaged::kKeep) == IfDamaged::kDiscard) {
      context_.runtime.store_strand().post(step(&Loader::discard));
      return;
    }
    fail(v1::CODE_TABLE_DAMAGED,
         "the stored data of table \"" + name_ + "\" is damaged: " + problem);
  }

  void fail(v1::Code code, const std::string& message) {
    loaded_.refusal = codec::make_refusal(code, message);
    finish();
  }

  void finish() {
    strand_.post([self = shared_from_this()] { self->done_(self->loaded_); });
  }

  TablesContext& context_;
  std::string name_;
  IfDamaged if_damaged_;
  Strand& strand_;
  std::function<void(Loaded&)> done_;

  store::Head head_;
  std::vector<std::string> piece_;
  StoredState stored_;
  Loaded loaded_;
};

}  // namespace

void load(TablesContext& context, std::string name, IfDamaged if_damaged, Strand& strand,
          std::function<void(Loaded&)> done) {
  std::make_shared<Loader>(context, std::move(name), if_damaged, strand, std::move(done))->start();
}

}  // namespace baize::service
