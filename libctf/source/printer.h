// Definitions and declarations as C that compiles to the recorded layouts.
#pragma once

#include "query/declaration_walk.h"
#include "source/identifiers.h"
#include "source/layout_plan.h"

namespace ctf::source {

/// How a declaration uses its base type.
struct Use {
  /// It must be complete.
  bool is_held;
  /// What is defined there has no meaning outside.
  bool is_in_parameters;
  /// A pointer or function leads to it.
  bool is_indirect;
};

/// How a base type is written.
struct Reference {
  /// "" for none.
  const char* name;
  /// Empty unless the name is a tag.
  ShortText keyword{};
  bool has_body = false;
};

/// As C writes it before the tag of a struct, union, enum or forward.
const ShortText& keyword_for(Type type);

/// What differs between a lone definition and a header.
class Naming {
public:
  /// For a struct, union, enum, forward, typedef or extended number.
  virtual Reference refer_to(Type type, Use use) = 0;
  virtual const char* name_of_enumerator(Type type, uint32_t at, const char* name) = 0;
  virtual void note_undescribed() {}
  virtual bool wants_warning() = 0;

protected:
  ~Naming() = default;
};

struct Style {
  /// Comments give offsets, sizes and holes, and a last array of no elements is flexible.
  bool is_commented = false;
  /// Every struct and union that is held is written out.
  bool expands = false;
  /// Numbers have their short spellings.
  bool is_canonical = false;
  /// As for a Planner.
  bool writes_all = false;
  uint64_t cache_line = 0;
  /// Null leaves tags out.
  const TagSpelling* tags = nullptr;
};

/// Queues the message.
Error source_too_long(const Dict& dict);

/// None of its calls prints the semicolon. Damage throws a Failure.
class Printer final : DeclarationWalk {
public:
  Printer(const Dict& dict, Text& out, const Style& style, Identifiers& identifiers,
          Naming& naming);

  /// A struct, union or enum with its body. The tag may be "". The name is what that declares.
  void define(Type type, const char* tag, const char* name = "");
  void define_typedef(Type type, const char* name);
  /// `id` may be an annotation.
  void declare(TypeId id, const char* name, bool names_parameters);

  const Number& spelling_of(Type number) { return numbers_[number]; }

private:
  /// A struct or union whose closing brace is still to come.
  struct Body {
    Type type;
    size_t first_slot;
    size_t next_slot;
    Plan plan;
    /// Its first bit in the outermost.
    uint64_t base;
    /// Its members share their names with those of the bodies that have this number.
    uint32_t scope;
    /// The bit after its members so far.
    uint64_t end = 0;
    /// The name that the member in hand has got, or null if none is in hand.
    const char* member = nullptr;
    bool has_named_member = false;
  };
  struct MemberName {
    const char* name;
    uint32_t hash;
    uint32_t scope;
    /// How many members have asked for it.
    uint32_t uses;
    bool used() const { return name != nullptr; }
  };

  Result<bool> put_base(Unfinished& current) override;
  Status continue_body() override;
  void put_width(const Unfinished& current) override;
  const char* name_of_parameter(Type function, uint32_t at) override;
  Error too_long() const override { return source_too_long(dict()); }

  void run(TypeId id, const char* name);
  Kind kind_behind(Type type) const;
  bool is_in_parameters();
  bool can_be_parameter(Type base) const;
  bool has_usable_base(Shape& shape);
  Use use_of_base();
  void put_number(Type number, Use use);
  std::optional<Type> body_in_place(const Shape& shape, Use use);
  void put_enumerators(Type type);
  void open_body(Type type, Use use);
  void start_member(const Slot& slot);
  void end_member(const Slot& slot);
  void close_body();
  void put_gap(uint64_t up_to, bool needs_padding, std::string_view title);
  void put_padding(uint64_t from, uint64_t up_to);
  void put_position(const Slot& slot);
  void put_left_out(const Slot& slot);
  void mark_cache_line(const Slot& slot);
  const char* unique_member_name(const char* name);
  /// The member whose declaration is the innermost unfinished one, or null.
  const Slot* slot_in_hand();
  Text& start_line() { return indented(bodies_.size()); }
  Text& indented(size_t depth);

  Style style_;
  Identifiers& identifiers_;
  Naming& naming_;
  Numbers numbers_;
  Planner planner_;

  /// Of the type that is being defined, until its body is open.
  const char* subjects_tag_ = nullptr;
  bool names_parameters_ = false;
  bool may_be_void_ = false;
  std::vector<Body> bodies_;
  std::vector<Slot> slots_;
  FlatTable<MemberName> member_names_;
  uint32_t scopes_ = 0;
  uint64_t marked_line_ = 0;
};

} // namespace ctf::source
