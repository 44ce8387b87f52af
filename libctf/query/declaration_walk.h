// C declares inside out: from the base type outward, each pointer goes to the left of the name,
// and from the name outward each bound or parameter list goes to its right. This prints those
// parts, and leaves the base types and their bodies to a subclass.
#pragma once

#include "query/c_tokens.h"
#include "query/loops.h"
#include "query/tags.h"

namespace ctf {

class DeclarationWalk {
public:
  DeclarationWalk(const DeclarationWalk&) = delete;
  DeclarationWalk& operator=(const DeclarationWalk&) = delete;

protected:
  struct Tags {
    const Dict* owner;
    DetailList list;
  };
  struct Step {
    Step(Type type, Qualifiers qualifiers) : type(type), qualifiers(qualifiers) {}

    Type type;
    Qualifiers qualifiers; ///< Of a pointer.
  };
  struct Shape {
    /// Its steps are those from here on, outermost first.
    size_t first_step = 0;
    size_t step_count = 0;
    /// Nothing for ID 0, and for a type of a missing parent.
    std::optional<Type> base{};
    bool lacks_parent = false;
    Qualifiers qualifiers = 0;
    std::optional<uint32_t> width{};
  };
  /// A declaration that waits for those of its members or parameters.
  struct Unfinished {
    Shape shape;
    const char* name;
    bool may_be_open; ///< Allows the empty brackets of an array of no elements.
    LoopWatch<std::pair<const Dict*, TypeId>> watch;
    Tags tags; ///< Of the member or parameter.
    bool is_in_body = false;
    size_t step = 0;
    uint32_t next_item = 0; ///< Of the body, or of the parameters of that step.
  };

  /// Without a spelling there are no tags. `limit` bounds both the bytes and the types passed.
  DeclarationWalk(const Dict& dict, Text& out, const TagSpelling* spelling, size_t limit)
      : dict_(dict), out_(out), spelling_(spelling), end_(out.size() + limit), steps_left_(limit) {}
  ~DeclarationWalk() = default;

  /// Prints the qualifiers and the base, and returns whether it has opened a body.
  virtual Result<bool> put_base(Unfinished& current) = 0;
  /// Starts one member, or prints some of the body, or calls end_body.
  virtual Status continue_body() = 0;
  /// After the declarator.
  virtual void put_width(const Unfinished&) {}
  virtual const char* name_of_parameter(Type, uint32_t) { return ""; }
  virtual Error too_long() const;

  /// Prints as far as the body of the base, or else as far as the name.
  Status start(const Dict& scope, TypeId id, const char* name, bool may_be_open, Tags tags = {});
  void end_body();
  /// Prints the rest of all that has been started.
  Status finish();

  /// For a function's or variable's annotation, prints its tags and returns its type.
  TypeId open_annotation(TypeId id);
  Tags tags_of(Type type, Subject subject, uint32_t item = Detail::whole_type) const {
    return spelling_ ? Tags{type.owner, type.details().about(subject, item)} : Tags{};
  }
  void put_tags(Tags tags, const char* before, const char* after);
  void put_qualifiers(Qualifiers qualifiers);

  std::span<const Step> steps_of(const Shape& shape) const {
    return std::span(steps_).subspan(shape.first_step, shape.step_count);
  }
  std::span<Unfinished> unfinished() { return unfinished_; }
  const Dict& dict() const { return dict_; }
  Text& out() { return out_; }

private:
  Status find_shape(const Dict& scope, TypeId id, Shape& shape);
  bool needs_parentheses(const Shape& shape, size_t at) const;
  void put_up_to_name(const Unfinished& current);
  Status continue_right_side();
  std::optional<TypeId> put_up_to_parameter(Type function, uint32_t at);

  const Dict& dict_;
  Text& out_;
  const TagSpelling* spelling_;
  /// The annotation that is being declared.
  std::optional<Type> declared_;
  size_t end_;
  size_t steps_left_;
  std::vector<Step> steps_;
  std::vector<Unfinished> unfinished_;
};

} // namespace ctf
