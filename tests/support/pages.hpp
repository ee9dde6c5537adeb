#pragma once

// Reads all the pages of a query. Each function throws if one of them is refused.

#include <stdexcept>

#include "baize/v1/baize.pb.h"
#include "support/test_server.hpp"

namespace baize::tests {

template <typename Query, typename Page>
Page read_pages(TestClient& client, const v1::Request& first, Query* (v1::Request::*query)(),
                const Page& (v1::Reply::*page)() const) {
  v1::Request request;
  request.CopyFrom(first);
  Page all;
  do {
    const v1::Reply reply = client.call(request);
    if (reply.has_refusal())
      throw std::logic_error("a page is refused: " + reply.refusal().message());
    all.clear_next_page();
    all.MergeFrom((reply.*page)());
    (request.*query)()->set_page(all.next_page());
  } while (!all.next_page().empty());
  return all;
}

inline v1::TotalsPage all_totals(TestClient& client, const v1::Request& request) {
  return read_pages(client, request, &v1::Request::mutable_get_totals, &v1::Reply::totals);
}

inline v1::RoundPage all_rounds(TestClient& client, const v1::Request& request) {
  return read_pages(client, request, &v1::Request::mutable_list_rounds, &v1::Reply::rounds);
}

// This leaves out the round that the pages are of.
inline v1::BetPage all_bets(TestClient& client, const v1::Request& request) {
  v1::BetPage all = read_pages(client, request, &v1::Request::mutable_list_bets, &v1::Reply::bets);
  all.clear_round();
  return all;
}

}  // namespace baize::tests
