#include "fuzz/mutator.hpp"

#include <array>
#include <cstdint>
#include <limits>
#include <random>
#include <string>
#include <vector>

namespace baize::fuzz {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;

void collect(Message& message, std::vector<Message*>& parts) {
  parts.push_back(&message);
  const Reflection& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    if (field->message_type() == nullptr) continue;
    if (!field->is_repeated()) {
      collect(*reflection.MutableMessage(&message, field), parts);
      continue;
    }
    for (int index = 0; index < reflection.FieldSize(message, field); ++index)
      collect(*reflection.MutableRepeatedMessage(&message, field, index), parts);
  }
}

class Mutator {
 public:
  explicit Mutator(unsigned int seed) : bits_(seed) {}

  void mutate(Message& root) {
    do {
      Message& part = any_part(root);
      if (const FieldDescriptor* field = any_field(part)) change(part, *field);
    } while (below(2) == 0);
  }

  void cross(Message& root, Message& donor) {
    constexpr int kTries = 64;
    const Message& gift = any_part(donor);
    for (int tries = 0; tries < kTries; ++tries) {
      Message& part = below(4) == 0 ? root : any_part(root);
      const FieldDescriptor* field = any_field(part);
      if (field == nullptr || field->message_type() != gift.GetDescriptor()) continue;
      grow(part, *field).CopyFrom(gift);
      return;
    }
  }

 private:
  int below(int count) { return static_cast<int>(bits_() % static_cast<std::uint64_t>(count)); }

  template <typename List>
  auto any_of(const List& list) {
    return list[bits_() % list.size()];
  }

  Message& any_part(Message& root) {
    std::vector<Message*> parts;
    collect(root, parts);
    return *any_of(parts);
  }

  const FieldDescriptor* any_field(const Message& message) {
    const int count = message.GetDescriptor()->field_count();
    return count == 0 ? nullptr : message.GetDescriptor()->field(below(count));
  }

  static Message& grow(Message& message, const FieldDescriptor& field) {
    const Reflection& reflection = *message.GetReflection();
    return field.is_repeated() ? *reflection.AddMessage(&message, &field)
                               : *reflection.MutableMessage(&message, &field);
  }

  void change(Message& message, const FieldDescriptor& field) {
    const Reflection& reflection = *message.GetReflection();
    const int size = field.is_repeated() ? reflection.FieldSize(message, &field) : 0;
    if (size == 0) {
      if (below(5) == 0) return reflection.ClearField(&message, &field);
      return write(message, field);
    }
    const int index = below(size);
    const int way = below(4);
    if (way == 0) {
      for (int at = index; at + 1 < size; ++at)
        reflection.SwapElements(&message, &field, at, at + 1);
      return reflection.RemoveLast(&message, &field);
    }
    if (way == 1 && field.message_type() != nullptr) {
      grow(message, field).CopyFrom(reflection.GetRepeatedMessage(message, &field, index));
    } else {
      write(message, field);
    }
    // The new entry takes an old one's place, or stays last.
    if (way != 3) reflection.SwapElements(&message, &field, below(size), size);
    if (way == 2) reflection.RemoveLast(&message, &field);
  }

  // Sets the field, or adds an entry to it.
  void write(Message& message, const FieldDescriptor& field) {
    const auto put = [&](auto set, auto add, auto value) {
      (message.GetReflection()->*(field.is_repeated() ? add : set))(&message, &field, value);
    };
    using R = Reflection;
    switch (field.cpp_type()) {
      case FieldDescriptor::CPPTYPE_INT32:
        return put(&R::SetInt32, &R::AddInt32, static_cast<std::int32_t>(signed_whole()));
      case FieldDescriptor::CPPTYPE_INT64:
        return put(&R::SetInt64, &R::AddInt64, signed_whole());
      case FieldDescriptor::CPPTYPE_UINT32:
        return put(&R::SetUInt32, &R::AddUInt32, static_cast<std::uint32_t>(whole()));
      case FieldDescriptor::CPPTYPE_UINT64:
        return put(&R::SetUInt64, &R::AddUInt64, whole());
      case FieldDescriptor::CPPTYPE_DOUBLE:
        return put(&R::SetDouble, &R::AddDouble, length());
      case FieldDescriptor::CPPTYPE_FLOAT:
        return put(&R::SetFloat, &R::AddFloat, static_cast<float>(length()));
      case FieldDescriptor::CPPTYPE_BOOL:
        return put(&R::SetBool, &R::AddBool, below(3) != 0);
      case FieldDescriptor::CPPTYPE_ENUM:
        return put(&R::SetEnumValue, &R::AddEnumValue, below(field.enum_type()->value_count() + 1));
      case FieldDescriptor::CPPTYPE_STRING:
        return put(&R::SetString, &R::AddString,
                   field.type() == FieldDescriptor::TYPE_BYTES ? bytes() : text());
      case FieldDescriptor::CPPTYPE_MESSAGE:
        Message& part = grow(message, field);
        for (int left = below(4); left != 0; --left) {
          if (const FieldDescriptor* inner = any_field(part)) write(part, *inner);
        }
    }
  }

  std::uint64_t whole() {
    constexpr std::array<std::uint64_t, 6> kEdges{0,           2047,        1'000'000'000,
                                                  100'000'000, 1ULL << 53U, 1ULL << 63U};
    const int way = below(8);
    if (way == 0) return any_of(kEdges) + bits_() % 4 - 2;
    if (way == 1) return bits_() >> below(64);
    // Whole and half units, in a record's steps.
    if (way == 2) return 5'000 * (bits_() % 12);
    return bits_() % (way == 3 ? 40 : 6);
  }

  std::int64_t signed_whole() {
    return static_cast<std::int64_t>(below(4) == 0 ? 0 - whole() : whole());
  }

  double length() {
    using Real = std::numeric_limits<double>;
    constexpr std::array kEdges{0.00004,  0.0001,      10'000.0,         10'000.0001,      99'999.0,
                                100'000., Real::max(), Real::infinity(), Real::quiet_NaN()};
    const double sign = below(4) == 0 ? -1 : 1;
    const int way = below(10);
    if (way == 0) return sign * any_of(kEdges);
    if (way == 1) return sign * below(60'000) / 10'000;
    return sign * below(11) / 2 + (way == 2 ? 0.0001 : 0);
  }

  std::string text() {
    if (below(10) == 0) return std::string(static_cast<std::size_t>(64 + below(2)), 'x');
    return any_of(std::array{"", "t", "t", "u", "a", "a", "b", "c", "ann", "bob", "zoë\n"});
  }

  std::string bytes() {
    std::string drawn(static_cast<std::size_t>(below(below(3) == 0 ? 24 : 4)), '\0');
    for (char& byte : drawn) byte = static_cast<char>(whole());
    return drawn;
  }

  std::mt19937_64 bits_;
};

}  // namespace

void mutate(Message& message, unsigned int seed) { Mutator(seed).mutate(message); }

void cross(Message& message, Message& donor, unsigned int seed) {
  Mutator(seed).cross(message, donor);
}

}  // namespace baize::fuzz
