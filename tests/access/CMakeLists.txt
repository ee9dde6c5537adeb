find_package(OpenSSL REQUIRED)
baize_add_test(access_tests
  SOURCES allowance_test.cpp connection_test.cpp fair_share_test.cpp house_rule_test.cpp
          record_test.cpp role_test.cpp token_test.cpp
  LIBRARIES baize_common baize_test_server OpenSSL::Crypto)
