add_library(baize_table STATIC
  check.cpp check_allowances.cpp check_chips.cpp check_layout.cpp chips.cpp filter.cpp
  find_totals.cpp house_rules.cpp lattice.cpp queries.cpp refusal.cpp reserve.cpp run.cpp spots.cpp
  stake_changes.cpp stakes.cpp table.cpp thrower.cpp totals.cpp zones.cpp)
baize_share_headers(baize_table)
baize_forbid_protobuf(baize_table)
target_link_libraries(baize_table PUBLIC baize_coverage baize_checksum)
