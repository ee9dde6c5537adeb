#pragma once

// The result of a command is remembered with its key. A large one, such as that of clearing a
// crowded table, would fill memory and snapshots, so it is kept in a document instead.

#include "baize/v1/baize.pb.h"
#include "base/units.hpp"
#include "base/work_meter.hpp"
#include "codec/journal.pb.h"
#include "records/queries.hpp"
#include "store/documents.hpp"

namespace baize::records {

// `key` holds the encoding of `result`. If that is large, this moves it to a document that lasts as
// long as the key, and leaves the result without its lists.
void set_aside_if_large(const v1::ChangeResult& result, Milliseconds key_life, stored::Key& key,
                        store::DocumentChanges& documents);

// Reads such a result into the reply to a repeat, which has the command's epoch and sequence
// number. The document is gone if the key has outlived it, as it can once the key time has been
// raised. The reply then keeps its short result.
void restore_result(const ReadDocuments& read, WorkMeter& work, v1::Reply& reply);

}  // namespace baize::records
