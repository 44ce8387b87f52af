#include "formats/btf/details.h"

namespace ctf::btf {
namespace {

static_assert(no_item == Detail::whole_type);

class DetailDecoder final : public DeferredDetails {
public:
  DetailDecoder(const File& file, const Extents& extents, References references, bool gives_signs)
      : types_(file.types), extents_(extents), references_(std::move(references)),
        gives_signs_(gives_signs) {}

  void decode(Details& into) const override {
    std::vector<PlacedTag> tags;
    size_t expected = 0;
    for_each_entry(types_, extents_, [&](Entry entry, TypeIndex) {
      const Code code = entry.code();
      if (code == Code::declaration_tag && is_own(entry.third()))
        tags.push_back({references_.ids().index_of(references_.id_of(entry.third())),
                        tag_of(Subject::declaration_tag, entry)});
      expected +=
          code == Code::prototype || code == Code::section ? entry.count() : code >= Code::function;
    });
    std::ranges::stable_sort(
        tags, {}, [](const PlacedTag& tag) { return std::pair(tag.target, tag.detail.item); });
    into.reserve(references_.own_types, expected + tags.size());

    auto next_tag = tags.begin();
    for_each_entry(types_, extents_, [&](Entry entry, TypeIndex index) {
      const auto add = [&](const Detail& detail) { into.add(index, detail); };
      add_own_details(entry, add);
      if (references_.may_meet_type_tags() && bears_type_tags(entry.code()))
        add_type_tags(entry, add);
      for (; next_tag != tags.end() && next_tag->target == index; ++next_tag)
        add(next_tag->detail);
      if (entry.code() == Code::section)
        add_entries(entry, add);
    });
  }

private:
  struct PlacedTag {
    TypeIndex target;
    Detail detail;
  };

  bool is_own(uint32_t id) const { return id > references_.base_types; }

  static bool bears_type_tags(Code code) {
    return code != Code::section && code != Code::declaration_tag && code != Code::type_tag;
  }

  Detail tag_of(Subject subject, Entry entry) const {
    return {.subject = subject,
            .is_attribute = entry.flag(),
            .item = entry.code() == Code::declaration_tag ? entry.data(0) : no_item,
            .name = references_.name_of(entry.name())};
  }

  Detail annotation_of(Entry entry) const {
    const Code code = entry.code();
    Detail head{.subject = Subject::annotation, .name = references_.name_of(entry.name())};
    if (code == Code::function || code == Code::variable) {
      head.type = references_.past_tags(entry.third());
      head.value = code == Code::function ? entry.count() : entry.data(0);
      if (head.type && head.value != CTF_EXT_LINKAGE_EXTERN &&
          references_.qualified_void.find(head.type))
        head.type = {};
    } else if (code == Code::section) {
      head.value = entry.third();
    } else if (code == Code::declaration_tag || code == Code::type_tag) {
      head = tag_of(Subject::annotation, entry);
      const bool is_on_void = code == Code::type_tag && entry.third() == 0;
      head.type = is_on_void ? references_.void_id() : references_.id_of(entry.third());
      head.value = code == Code::declaration_tag && !is_own(entry.third());
    }
    head.role = static_cast<Role>(code);
    return head;
  }

  template <class Add> void add_own_details(Entry entry, Add add) const {
    const Code code = entry.code();
    if (code == Code::prototype) {
      for (uint32_t item = 0; item < entry.count(); ++item)
        if (const uint32_t name = entry.data(size_t{2} * item))
          add({.subject = Subject::parameter_name,
               .item = item,
               .name = references_.name_of(name)});
    } else if (is_enum(code)) {
      add_enumerators(entry, add);
    } else if (code >= Code::function && code != Code::floating) {
      add(annotation_of(entry));
    }
  }

  template <class Add> void add_enumerators(Entry entry, Add add) const {
    const size_t words = entry.code() == Code::wide_enumeration ? 3 : 2;
    const auto value_at = [&](size_t item) -> int64_t {
      const uint32_t low = entry.data(item * words + 1);
      if (words == 3)
        return static_cast<int64_t>(uint64_t{entry.data(item * words + 2)} << 32 | low);
      return entry.flag() || !gives_signs_ ? int64_t{static_cast<int32_t>(low)} : int64_t{low};
    };
    bool has_negative = false;
    bool fit_record = true;
    for (uint32_t item = 0; item < entry.count(); ++item) {
      has_negative |= value_at(item) < 0;
      fit_record &= std::in_range<int32_t>(value_at(item));
    }
    for (uint32_t item = 0; !fit_record && item < entry.count(); ++item)
      add({.subject = Subject::enumerator,
           .item = item,
           .name = references_.name_of(entry.data(item * words)),
           .value = static_cast<uint64_t>(value_at(item))});
    if (gives_signs_ && entry.flag() != has_negative)
      add({.subject = Subject::sign, .value = entry.flag()});
  }

  template <class Add> void add_type_tags(Entry entry, Add add) const {
    const auto add_those_on = [&](uint32_t id, uint32_t item) {
      references_.past_tags(id, [&](StringRef name, bool is_attribute) {
        add({.subject = Subject::type_tag,
             .is_attribute = is_attribute,
             .item = item,
             .name = name});
      });
    };
    if (entry.code() == Code::array)
      add_those_on(entry.data(0), no_item);
    else
      for_each_id(entry, add_those_on);
  }

  template <class Add> void add_entries(Entry section, Add add) const {
    for_each_id(section, [&](uint32_t id, uint32_t item) {
      const size_t word = size_t{3} * item;
      add({.subject = Subject::entry,
           .item = item,
           .type = references_.id_of(id),
           .value = uint64_t{section.data(word + 1)} << 32 | section.data(word + 2)});
    });
  }

  Bytes types_;
  Extents extents_;
  References references_;
  bool gives_signs_;
};

} // namespace

std::shared_ptr<const DeferredDetails> deferred_details(const File& file, const Extents& extents,
                                                        References references, bool gives_signs) {
  return std::make_shared<DetailDecoder>(file, extents, std::move(references), gives_signs);
}

} // namespace ctf::btf
