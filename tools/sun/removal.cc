#include "removal.h"

#include "report.h"

#include <algorithm>
#include <map>

namespace tools {
namespace {

class Removal {
public:
  Removal(ElfCopy& copy, std::vector<bool> goes)
      : copy_(copy), file_(copy.file()), sections_(copy.sections()), goes_(std::move(goes)) {}

  std::vector<GElf_Word> run() {
    goes_[0] = goes_[copy_.names_index()] = false;
    mark_dependents();
    GElf_Word count = 0;
    for (size_t index = 0; index < sections_.size(); ++index)
      new_indexes_.push_back(goes_[index] ? 0 : count++);
    if (count == sections_.size())
      return new_indexes_;

    find_shelter();
    for (size_t index = 1; index < sections_.size(); ++index)
      if (!goes_[index])
        renumber_contents(index);
    std::vector<ElfCopy::Section> kept{sections_[0]};
    for (size_t index = 1; index < sections_.size(); ++index)
      if (!goes_[index])
        kept.push_back(with_new_links(index));
    copy_.set_names_index(new_indexes_[copy_.names_index()]);
    sections_ = std::move(kept);
    return new_indexes_;
  }

private:
  bool goes(size_t index) const { return index < goes_.size() && goes_[index]; }
  GElf_Word type_of(size_t index) const { return sections_[index].header.sh_type; }

  GElf_Word new_index(size_t old) const {
    if (old >= new_indexes_.size())
      fail(file_.path(), "damaged ELF file: it refers to section %zu, which it lacks", old);
    return new_indexes_[old];
  }

  std::vector<GElf_Word> words_of(size_t index) const {
    const Bytes bytes = sections_[index].bytes;
    std::vector<GElf_Word> words(bytes.size() / sizeof(GElf_Word));
    for (size_t at = 0; at < words.size(); ++at)
      words[at] = file_.decode<GElf_Word>(&bytes[at * sizeof(GElf_Word)], ELF_T_WORD);
    return words;
  }

  void set_words(size_t index, const std::vector<GElf_Word>& words) {
    std::vector<unsigned char> bytes(words.size() * sizeof(GElf_Word));
    for (size_t at = 0; at < words.size(); ++at)
      file_.encode(&bytes[at * sizeof(GElf_Word)], words[at], ELF_T_WORD);
    copy_.set_contents(index, std::move(bytes));
  }

  /// A group is a word of flags, and then its members.
  std::vector<GElf_Word> what_stays_of_group(size_t index) const {
    std::vector<GElf_Word> words = words_of(index);
    if (!words.empty())
      words.erase(std::remove_if(words.begin() + 1, words.end(),
                                 [&](GElf_Word member) { return goes(member); }),
                  words.end());
    return words;
  }

  void mark_dependents() {
    for (size_t index = 1; index < sections_.size(); ++index) {
      const GElf_Shdr& header = sections_[index].header;
      if (header.sh_type == SHT_SYMTAB_SHNDX)
        extensions_[header.sh_link] = index;
      if ((sections_[index].has_relocations() && goes(header.sh_info)) ||
          (header.sh_type == SHT_SYMTAB_SHNDX && goes(header.sh_link)))
        goes_[index] = true;
    }
    for (size_t index = 1; index < sections_.size(); ++index)
      if (type_of(index) == SHT_GROUP && words_of(index).size() > 1 &&
          what_stays_of_group(index).size() == 1)
        goes_[index] = true;
  }

  /// Taking a symbol out would change the numbers in every relocation. So a local one whose section
  /// goes becomes a second symbol for this section, which no linker passes on.
  void find_shelter() {
    for (size_t index = 1;
         index < std::min<size_t>(sections_.size(), SHN_LORESERVE) && shelter_ == 0; ++index)
      if (!goes_[index] &&
          !(sections_[index].header.sh_flags & (SHF_GROUP | SHF_MERGE | SHF_EXCLUDE)) &&
          type_of(index) == SHT_PROGBITS)
        shelter_ = index;
  }

  template <class Symbol> Symbol without_section(Symbol symbol, size_t section) const {
    const int type = GELF_ST_TYPE(symbol.st_info);
    if (type == STT_OBJECT || type == STT_FUNC)
      fail(file_.path(), "section %s cannot be removed, since it holds data or code",
           copy_.name_of(section));
    if (GELF_ST_BIND(symbol.st_info) == STB_LOCAL && shelter_ != 0) {
      symbol = {};
      symbol.st_info = GELF_ST_INFO(STB_LOCAL, STT_SECTION);
      symbol.st_shndx = new_indexes_[shelter_];
      symbol.st_value = sections_[shelter_].header.sh_addr;
    } else {
      symbol.st_info = GELF_ST_INFO(GELF_ST_BIND(symbol.st_info), STT_NOTYPE);
      symbol.st_shndx = SHN_ABS;
      symbol.st_value = 0;
    }
    return symbol;
  }

  template <class Symbol> void renumber_symbols(size_t index) {
    std::vector<unsigned char> table(sections_[index].bytes.begin(), sections_[index].bytes.end());
    const auto extension = extensions_.find(index);
    std::vector<GElf_Word> extended;
    if (extension != extensions_.end())
      extended = words_of(extension->second);
    for (size_t at = 0; at < table.size() / sizeof(Symbol); ++at) {
      Symbol symbol = file_.decode<Symbol>(&table[at * sizeof(Symbol)], ELF_T_SYM);
      const bool is_extended = symbol.st_shndx == SHN_XINDEX && at < extended.size();
      if (symbol.st_shndx >= SHN_LORESERVE && !is_extended)
        continue;
      const size_t section = is_extended ? extended[at] : symbol.st_shndx;
      if (is_extended)
        extended[at] = new_index(section);
      else
        symbol.st_shndx = new_index(section);
      file_.encode(&table[at * sizeof(Symbol)],
                   goes(section) ? without_section(symbol, section) : symbol, ELF_T_SYM);
    }
    copy_.set_contents(index, std::move(table));
    if (extension != extensions_.end())
      set_words(extension->second, extended);
  }

  void renumber_contents(size_t index) {
    if (type_of(index) == SHT_SYMTAB || type_of(index) == SHT_DYNSYM) {
      file_.is_64_bit() ? renumber_symbols<Elf64_Sym>(index) : renumber_symbols<Elf32_Sym>(index);
    } else if (type_of(index) == SHT_GROUP) {
      std::vector<GElf_Word> words = what_stays_of_group(index);
      for (size_t at = 1; at < words.size(); ++at)
        words[at] = new_index(words[at]);
      set_words(index, words);
    }
  }

  ElfCopy::Section with_new_links(size_t index) const {
    ElfCopy::Section section = sections_[index];
    const auto relink = [&](GElf_Word& link) {
      if (goes(link))
        fail(file_.path(), "section %s cannot be removed, since section %s needs it",
             copy_.name_of(link), copy_.name_of(index));
      // Solaris has reserved values that mean "first" and "last".
      if (link < new_indexes_.size())
        link = new_indexes_[link];
    };
    relink(section.header.sh_link);
    if (section.has_relocations() || section.header.sh_flags & SHF_INFO_LINK)
      relink(section.header.sh_info);
    return section;
  }

  ElfCopy& copy_;
  const ElfFile& file_;
  std::vector<ElfCopy::Section>& sections_;
  std::vector<bool> goes_;
  std::vector<GElf_Word> new_indexes_;
  /// For a symbol table, the section with the indexes that are too large for it.
  std::map<size_t, size_t> extensions_;
  size_t shelter_ = 0;
};

} // namespace

std::vector<GElf_Word> remove_sections(ElfCopy& copy, std::vector<bool> goes) {
  return Removal(copy, std::move(goes)).run();
}

} // namespace tools
