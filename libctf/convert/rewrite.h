#pragma once

#include "model/dict.h"

#include <functional>

namespace ctf {

using IdMap = std::function<TypeId(TypeId)>;

/// Makes a new dict of another's types, under other IDs. It borrows the source's strings, so string
/// references stay as they are.
class Rewriter {
public:
  Rewriter(const Dict& source, IdMap new_id) : source_(source), new_id_(std::move(new_id)) {}

  /// Each adds a type, and returns its record to be adjusted before the next is added.
  /// A copy takes its facts along. One of the source's parent must lose its names.
  std::byte* copy(Type type);
  std::byte* add(const RecordHead& head, Bytes payload);
  /// A type of an unrelated dict, whose references stay as they are.
  void adopt(Type type);
  /// For the type that was added last.
  void add_member(Member member);
  void clear(Flag flag) { parts_.facts.set(last(), flag, false); }
  TypeIndex last() const { return TypeIndex(starts_.size() - 1); }

  /// The text is borrowed.
  StringRef add_name(const char* text);
  StringRef add_own_name(std::string_view text) { return add_name(parts_.texts.keep(text)); }

  DictRef finish(IdSpace ids, const Traits& traits);

private:
  std::byte* append(Record record);

  const Dict& source_;
  IdMap new_id_;
  DictParts parts_;
  Buffer records_;
  std::vector<size_t> starts_;
  Table<const char*> names_;
};

} // namespace ctf
