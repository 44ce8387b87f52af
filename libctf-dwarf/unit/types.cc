// Pointers, aliases, arrays and functions.
#include "unit/converter.h"

namespace ctf::dwarf {
namespace {

/// A bound that is a reference or an expression is that of an array of variable length.
uint64_t length_of(const Die& subrange) {
  const bool has_count = subrange.has(Attribute::count);
  if (!has_count && !subrange.has(Attribute::upper_bound))
    return 0;
  const Value bound = subrange[has_count ? Attribute::count : Attribute::upper_bound];
  // Old compilers end an empty array at -1, in the width of the machine.
  const uint64_t minus_one = UINT64_MAX >> (64 - 8 * subrange.unit().encoding.address_size);
  if (!bound.is_constant() || bound.is_negative() || bound.number == minus_one)
    return 0;
  return bound.number + !has_count;
}

uint64_t size_of_pointer(const Die& pointer) {
  return pointer.constant(Attribute::byte_size).value_or(pointer.unit().encoding.address_size);
}

} // namespace

void Converter::put_type(const Die& die) {
  const auto put_qualifier = [&](Kind kind) { put({{}, kind, true, 0, type_of(die).value}); };
  const Tag tag = die.tag();
  if (tag == Tag::pointer) {
    put_pointer(die);
  } else if (tag == Tag::structure || tag == Tag::union_) {
    put_container(die);
  } else if (tag == Tag::typedef_) {
    put({name_for(die.text(Attribute::name)), Kind::typedef_, is_root(die.ref()), 0,
         type_of(die).value});
    if (may_have_tags(die))
      add_declaration_tags(die, CTF_EXT_NO_ITEM);
  } else if (tag == Tag::subroutine || tag == Tag::subprogram) {
    put_function(die);
  } else if (tag == Tag::const_) {
    put_qualifier(Kind::const_);
  } else if (tag == Tag::array) {
    put_array(die);
  } else if (tag == Tag::enumeration) {
    put_enum(die);
  } else if (tag == Tag::base) {
    put_number(die);
  } else if (tag == Tag::volatile_ || tag == Tag::restrict_) {
    put_qualifier(tag == Tag::volatile_ ? Kind::volatile_ : Kind::restrict_);
  } else {
    put_unspecified(die);
  }
}

void Converter::put_pointer(const Die& die) {
  if (const uint64_t size = size_of_pointer(die); size != pointer_size_) [[unlikely]] {
    out_.losses.note(Loss::odd_pointers, nearest_name(die.ref()));
    return put_opaque(die, size, 1);
  }
  put({{}, Kind::pointer, true, 0, type_of(die).value});
  if (!may_have_tags(die))
    return;
  const size_t first = out_.details.size();
  for_each_tag(die, "btf_type_tag", [&](const char* text) {
    add_detail(CTF_EXT_DETAIL_TYPE_TAG, CTF_EXT_NO_ITEM, text);
  });
  if (out_.details.size() - first > limits::type_tags)
    die.reject("a pointer's tags pass the limit of 64");
  // The last in the source is the outermost.
  std::reverse(out_.details.begin() + static_cast<ptrdiff_t>(first), out_.details.end());
}

void Converter::read_bounds(const Die& array) {
  bounds_.clear();
  array.ref().for_each_child([&](Ref child) {
    expenses_.add(1);
    if (child.tag() == Tag::subrange)
      bounds_.push_back(length_of(read(child)));
  });
  if (bounds_.empty())
    bounds_.push_back(0);
}

void Converter::put_array(const Die& die) {
  const Ref element = die.follow(Attribute::type);
  const bool is_vector = die.flag(Attribute::vector);
  const std::optional<uint64_t> stated_size =
      is_vector ? die.constant(Attribute::byte_size) : std::nullopt;
  const uint64_t element_size = stated_size ? size_of(element).value_or(0) : 0;
  if (is_vector)
    out_.losses.note(Loss::vectors, nearest_name(element));
  read_bounds(die);
  // Clang rounds the size of a vector up to a power of two.
  if (element_size != 0)
    bounds_.assign(1, *stated_size / element_size);

  if (std::ranges::max(bounds_) > UINT32_MAX) [[unlikely]] {
    out_.losses.note(Loss::huge_arrays, nearest_name(element));
    const std::optional<uint64_t> size = size_of(die.ref());
    put({{}, size ? Kind::structure : Kind::unknown, false, 0, size.value_or(0)});
    return;
  }
  constexpr RecordHead head{{}, Kind::array, true, 0, 0};
  // This may read the bounds of other arrays.
  std::vector<uint64_t> bounds = std::move(bounds_);
  Array array{id_of(element), index_type(), static_cast<uint32_t>(bounds.back())};
  for (bounds.pop_back(); !bounds.empty(); bounds.pop_back()) {
    array.element = make(head, bytes_at(&array, sizeof array));
    array.count = bounds.back();
  }
  bounds_ = std::move(bounds);
  store(put(head, sizeof array), array);
}

void Converter::put_function(const Die& die) {
  // A definition leaves to its declaration what that has said.
  Ref result = die.follow(Attribute::type);
  if (const Ref declared = result ? Ref() : die.follow(Attribute::specification))
    result = read(declared).follow(Attribute::type);
  RecordHead head{{}, Kind::function, true, 0, id_of(result).value};
  const size_t start = records_.size();
  put(head);
  bool is_variadic = false;
  die.ref().for_each_child([&](Ref child) {
    expenses_.add(1);
    is_variadic |= child.tag() == Tag::ellipsis;
    if (child.tag() != Tag::parameter)
      return;
    const Die parameter = read(child);
    records_.put(type_of(parameter).value);
    if (keeps_details_ && parameter.has(Attribute::name))
      add_detail(CTF_EXT_DETAIL_PARAMETER, head.vlen, parameter.text(Attribute::name));
    if (++head.vlen == CTF_MAX_VLEN)
      die.reject("a function's parameters pass the limit of 2^24");
  });
  head.vlen += is_variadic;
  for (unsigned zeros = is_variadic + head.vlen % 2; zeros > 0; --zeros)
    records_.put<uint32_t>(0);
  head.write(records_.data() + start);
}

void Converter::put_unspecified(const Die& die) {
  const char* name = die.text(Attribute::name);
  constexpr size_t longest = 32;
  if (std::string_view(name, strnlen(name, longest)).find("nullptr") != std::string_view::npos) {
    const TypeId pointer = make({{}, Kind::pointer, true, 0, void_type().value}, {});
    put({name_for("typeof(nullptr)"), Kind::typedef_, true, 0, pointer.value});
    return;
  }
  out_.losses.note(Loss::other_types, name);
  if (const std::optional<uint64_t> size = die.constant(Attribute::byte_size))
    put_opaque(die, *size, 1);
  else
    put({name_for(name), Kind::unknown, false, 0, 0});
}

/// Clang widens a small atomic type to a power of two, and no DIE says so.
uint64_t Converter::padded_size(uint64_t size) const {
  const uint16_t machine = home_->unit().file->image.machine();
  const uint64_t widest = machine == EM_RISCV  ? 16
                          : machine == EM_MIPS ? pointer_size_
                                               : 2 * pointer_size_;
  return home_->root().is_from_clang && size <= widest ? std::bit_ceil(size) : size;
}

TypeId Converter::padded_atomic(const Die& die, TypeId plain) {
  out_.losses.note(Loss::atomics, nearest_name(die.ref()));
  const std::optional<uint64_t> size = size_of(die.follow(Attribute::type));
  if (!size || padded_size(*size) == *size)
    return plain;
  std::array<std::byte, sizeof(ctf_member_t)> member{};
  write_member(member.data(), {{}, plain, 0}, 0);
  return make({{}, Kind::structure, true, 1, padded_size(*size)}, member);
}

std::optional<uint64_t> Converter::size_of(Ref type) {
  uint64_t count = 1;
  bool is_padded = false;
  for (unsigned step = 0; type && type.tag() <= Tag::foreign_type && step < limits::depth; ++step) {
    const Die die = read(type);
    std::optional<uint64_t> size = die.constant(Attribute::byte_size);
    if (die.tag() == Tag::pointer)
      size = size_of_pointer(die);
    if (size && !die.has(Attribute::signature))
      return __builtin_mul_overflow(count, is_padded ? padded_size(*size) : *size, &count)
                 ? std::nullopt
                 : std::optional(count);
    if (die.tag() == Tag::subroutine)
      break;
    is_padded |= die.tag() == Tag::atomic;
    if (die.tag() == Tag::array) {
      read_bounds(die);
      for (const uint64_t bound : bounds_)
        if (__builtin_mul_overflow(count, bound, &count))
          return std::nullopt;
    }
    type = die.follow(die.has(Attribute::signature) ? Attribute::signature : Attribute::type);
  }
  return std::nullopt;
}

bool Converter::is_atomic(Ref type) {
  for (unsigned step = 0; type && step < limits::depth; ++step) {
    if (type.tag() < Tag::typedef_ || type.tag() > Tag::restrict_)
      return type.tag() == Tag::atomic;
    type = read(type).follow(Attribute::type);
  }
  return false;
}

bool Converter::ends_in_open_array(Ref type) {
  for (unsigned step = 0; type && step < limits::depth; ++step) {
    if (type.tag() == Tag::array)
      return size_of(type) == 0U;
    if (type.tag() == Tag::pointer || type.tag() == Tag::base || type.tag() == Tag::enumeration)
      break;
    const Die die = read(type);
    type = die.follow(die.has(Attribute::signature) ? Attribute::signature : Attribute::type);
    // Any member of a union can be the longest.
    if (die.tag() == Tag::union_ && !type)
      return true;
    die.ref().for_each_child([&](Ref child) {
      expenses_.add(1);
      type = child.tag() == Tag::member ? child : type;
    });
  }
  return false;
}

/// For messages.
const char* Converter::nearest_name(Ref type) {
  constexpr unsigned near = 8;
  for (unsigned step = 0; type && step < near; ++step) {
    const Die die = read(type);
    if (die.has(Attribute::name))
      return die.text(Attribute::name);
    type = die.follow(Attribute::type);
  }
  return "";
}

} // namespace ctf::dwarf
