// Programs compare GNU's type names as text, so they are kept although they are not always C.
// A name has four parts in a fixed order, however the type nests them:
//
//   const int    *const *    [2][3]    (*) (int)
//   base         stars       bounds    function suffixes
//
// One pair of parentheses encloses the stars if an array or function lies beneath the innermost
// pointer, and the bounds if both a pointer and a function lie beneath the innermost array.
#include "query/type_name.h"

#include "query/types.h"
#include "support/small_stack.h"

namespace ctf {
namespace {

using namespace std::string_view_literals;

bool prints_outermost_bound_first(const Dict& owner) {
  return settings().gnu_compatible ? settings().is_gnu_2_47 || owner.traits().arrays.is_flagged
                                   : !owner.has_inverted_arrays();
}

/// A typedef is a base too, unless it has no name.
constexpr KindSet always_bases = KindSet::where([](Kind kind) {
  return !is_alias(kind) && kind != Kind::pointer && kind != Kind::function &&
         kind != Kind::array && kind != Kind::slice;
});

class NamePrinter {
public:
  NamePrinter(const Dict& dict, Text& out)
      : dict_(dict), out_(out), limit_(out.size() + limits::name_bytes) {}

  Status print(TypeId id) {
    Reference next{&dict_, id};
    do {
      CTF_TRY(start_name(*next.scope, next.id));
      if (out_.size() > limit_)
        return name_too_long(dict_);
    } while (advance_to_argument(next));
    return out_.size() > limit_ ? Status(name_too_long(dict_)) : Done{};
  }

private:
  struct Reference {
    const Dict* scope;
    TypeId id;
  };

  /// A pointer, qualifier, array or function. Its kind is asked often, so its record is kept.
  struct Link {
    const Dict* owner;
    Record record;

    Kind kind() const { return record.kind(); }
    bool operator==(const Link& other) const {
      return owner == other.owner && record.data() == other.record.data();
    }
  };

  /// A run of links_, outermost first. Each mark is one past the link, or 0 if there is none.
  struct Chain {
    size_t begin;
    size_t innermost_pointer = 0;
    size_t innermost_array = 0;
    size_t innermost_function = 0;
  };

  /// A name whose function suffixes are being printed, innermost first.
  struct Unfinished {
    size_t begin;
    size_t position; ///< Of the function in links_.
    Link function;
    uint32_t next_argument;
    LoopWatch<Link> watch;
  };

  /// Prints all but the function suffixes, which it leaves to current_.
  Status start_name(const Dict& scope, TypeId id) {
    Chain chain{.begin = links_.size()};
    const Type base = CTF_TRY(collect(scope, id, chain));
    if (links_.size() == chain.begin)
      return print_base(base);

    CTF_TRY(print_up_to_suffixes(chain, base));
    if (!chain.innermost_function) {
      links_.truncate(chain.begin);
      return Done{};
    }
    if (current_.function.owner)
      waiting_.push(current_);
    if (current_.watch.returns_to(links_[chain.begin]))
      return cycle_at(dict_, id);
    current_.begin = chain.begin;
    current_.position = chain.innermost_function - 1;
    open_suffix();
    return Done{};
  }

  /// Pushes the links down to the base type, and returns that.
  Result<Type> collect(const Dict& scope, TypeId id, Chain& chain) {
    Type type = CTF_TRY(scope.find(id));
    LoopWatch<Type> watch;
    for (unsigned steps = 0; steps <= limits::declarator_links; ++steps) {
      const Kind kind = type.kind();
      if (always_bases.has(kind))
        return type;
      TypeId next = type.record().reference();
      if (kind == Kind::pointer) {
        chain.innermost_pointer = push(type);
      } else if (kind == Kind::function) {
        chain.innermost_function = push(type);
      } else if (is_qualifier(kind)) {
        push(type);
      } else if (kind == Kind::array) {
        chain.innermost_array = push(type);
        next = type.record().array().element;
      } else if (kind == Kind::slice) {
        next = type.record().slice().base;
      } else if (*type.name()) {
        return type;
      }
      if (constexpr unsigned usual_steps = 8; steps >= usual_steps) [[unlikely]] {
        if (watch.returns_to(type))
          return cycle_at(dict_, id);
        if (++links_passed_ > limits::name_bytes)
          return name_too_long(dict_);
      }
      type = CTF_TRY(type.follow(next));
    }
    return declarator_too_long(dict_, id);
  }

  size_t push(Type type) {
    links_.push({type.owner, type.record()});
    return links_.size();
  }

  void separate() {
    if (needs_space_)
      out_ << ' ';
  }

  Status print_base(Type type) {
    // One byte beyond the limit is enough to be refused.
    const char* text = type.name();
    const std::string_view name(text, strnlen(text, limits::name_bytes + 1));
    Kind kind = type.kind();
    if (kind == Kind::forward) {
      if (type.record().name_space() == Namespace::ordinary)
        return Error{ECTF_CORRUPT};
      kind = kind_of_tag(type.record().name_space());
    }
    if (kind == Kind::unknown)
      out_ << "(nonrepresentable type"sv << (name.empty() ? ""sv : " "sv) << name << ')';
    else if (is_tagged(kind))
      out_ << keyword_of(kind) << name;
    else if (name.empty())
      return Error{ECTF_CORRUPT};
    else
      out_ << name;
    return Done{};
  }

  Status print_up_to_suffixes(const Chain& chain, Type base) {
    const size_t pointer = chain.innermost_pointer;
    const size_t array = chain.innermost_array;
    const bool group_stars = pointer && std::max(array, chain.innermost_function) > pointer;
    const bool group_bounds = array && std::min(pointer, chain.innermost_function) > array;

    for (size_t at = std::max(pointer, chain.begin); at < links_.size(); ++at)
      if (is_qualifier(links_[at].kind()))
        out_ << keyword_of(links_[at].kind()) << ' ';
    CTF_TRY(print_base(base));
    needs_space_ = true;

    if (group_stars)
      open_group();
    print_stars(chain);
    if (group_stars && !group_bounds)
      out_ << ')';
    if (group_bounds && !group_stars)
      open_group();
    if (array)
      print_bounds(chain);
    if (group_bounds)
      out_ << ')';
    return Done{};
  }

  void open_group() {
    separate();
    out_ << '(';
    needs_space_ = false;
  }

  void print_stars(const Chain& chain) {
    for (size_t at = chain.innermost_pointer; at-- > chain.begin;) {
      const Kind kind = links_[at].kind();
      if (kind != Kind::pointer && !is_qualifier(kind))
        continue;
      separate();
      needs_space_ = kind != Kind::pointer;
      if (kind == Kind::pointer)
        out_ << '*';
      else
        out_ << keyword_of(kind);
    }
  }

  void print_bounds(const Chain& chain) {
    const auto print_bound = [this](Link link) {
      separate();
      out_ << '[' << Decimal{link.record.array().count} << ']';
      needs_space_ = false;
    };
    const auto is_reversed = [](Link link) {
      return link.kind() == Kind::array && !prints_outermost_bound_first(*link.owner);
    };
    // GNU reverses all the bounds as one run, whatever lies between them.
    const bool has_runs = !settings().gnu_compatible;
    size_t unprinted = chain.begin;
    const auto print_run = [&](size_t end) {
      for (size_t at = end; at-- > unprinted;)
        if (is_reversed(links_[at]))
          print_bound(links_[at]);
      unprinted = end;
    };
    for (size_t at = chain.begin; at < chain.innermost_array; ++at) {
      if (is_reversed(links_[at]))
        continue;
      if (has_runs)
        print_run(at);
      if (links_[at].kind() == Kind::array)
        print_bound(links_[at]);
    }
    print_run(chain.innermost_array);
  }

  void open_suffix() {
    separate();
    out_ << "(*) ("sv;
    current_.function = links_[current_.position];
    current_.next_argument = 0;
  }

  /// Prints as far as the next argument. False if every name is finished instead.
  bool advance_to_argument(Reference& next) {
    for (; current_.function.owner; close_suffix()) {
      const Record function = current_.function.record;
      const uint32_t at = current_.next_argument++;
      if (at == function.vlen())
        continue;
      next = {current_.function.owner, function.argument(at)};
      const bool is_ellipsis = !next.id && at + 1 == function.vlen();
      if (at > 0)
        out_ << ", "sv;
      if (!is_ellipsis)
        return true;
      out_ << "..."sv;
    }
    return false;
  }

  /// Opens the next suffix of the same name, if it has one.
  void close_suffix() {
    out_ << ')';
    needs_space_ = true;
    while (current_.position > current_.begin)
      if (links_[--current_.position].kind() == Kind::function)
        return open_suffix();
    links_.truncate(current_.begin);
    if (waiting_.empty()) {
      current_.function.owner = nullptr;
    } else {
      current_ = waiting_.top();
      waiting_.pop();
    }
  }

  const Dict& dict_;
  Text& out_;
  size_t limit_;
  size_t links_passed_ = 0; ///< In long chains, where links may print nothing.
  bool needs_space_ = false;
  SmallStack<Link, 16> links_;
  /// Its function has no owner while no name is unfinished.
  Unfinished current_{};
  SmallStack<Unfinished, 2> waiting_;
};

} // namespace

Error declarator_too_long(const Dict& dict, TypeId id) {
  return beyond_limit(dict, id, "pointers, arrays and functions", limits::declarator_links);
}

Error name_too_long(const Dict& dict) {
  dict.messages().error("type name is longer than the limit of %zu bytes", limits::name_bytes);
  return {ECTF_CORRUPT};
}

Status append_type_name(const Dict& dict, TypeId id, Text& out) {
  const size_t start = out.size();
  const Status status = NamePrinter(dict, out).print(id);
  if (!status)
    out.truncate(start);
  return status;
}

} // namespace ctf
