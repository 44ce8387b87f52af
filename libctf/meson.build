subdir('formats')

core_sources = format_sources + files(
  'api/add.cc',
  'api/annotations.cc',
  'api/archive.cc',
  'api/archive_lookup.cc',
  'api/arrays.cc',
  'api/dict.cc',
  'api/dump.cc',
  'api/formats.cc',
  'api/guard.cc',
  'api/labels.cc',
  'api/library.cc',
  'api/link.cc',
  'api/lookup.cc',
  'api/members.cc',
  'api/merge.cc',
  'api/select.cc',
  'api/source.cc',
  'api/stored.cc',
  'api/symbols.cc',
  'api/types.cc',
  'api/values.cc',
  'api/write.cc',
  'container/archive.cc',
  'container/archive_symbols.cc',
  'container/assemble_archive.cc',
  'container/combined_archive.cc',
  'container/elf_compression.cc',
  'container/elf_machine.cc',
  'container/link_archives.cc',
  'container/member_finder.cc',
  'container/open_dict.cc',
  'container/section.cc',
  'convert/annotations.cc',
  'convert/bindings.cc',
  'convert/combine.cc',
  'convert/comparable.cc',
  'convert/fitted_types.cc',
  'convert/merge.cc',
  'convert/rewrite.cc',
  'convert/roots.cc',
  'convert/uniquify.cc',
  'convert/units.cc',
  'dedup/array_order.cc',
  'dedup/class_table.cc',
  'dedup/classify.cc',
  'dedup/input_claims.cc',
  'dedup/occurrence_graph.cc',
  'dedup/output.cc',
  'dedup/partition.cc',
  'dedup/region.cc',
  'dedup/type_graph.cc',
  'dedup/variants.cc',
  'diff/changes.cc',
  'diff/changes_members.cc',
  'diff/diff.cc',
  'diff/likeness.cc',
  'diff/pairing.cc',
  'diff/reach.cc',
  'diff/side.cc',
  'diff/subjects.cc',
  'diff/symbols.cc',
  'diff/twins.cc',
  'dump/dump.cc',
  'dump/text_sizes.cc',
  'dump/type_text.cc',
  'edit/conflict.cc',
  'edit/copy.cc',
  'edit/editor.cc',
  'edit/members.cc',
  'edit/renest.cc',
  'edit/types.cc',
  'link/bindings.cc',
  'link/cu_mappings.cc',
  'link/deduplicate.cc',
  'link/definitions.cc',
  'link/exact_link.cc',
  'link/gnu/conflicts.cc',
  'link/gnu/emit.cc',
  'link/gnu/link.cc',
  'link/gnu/numbering.cc',
  'link/gnu/occurrences.cc',
  'link/gnu/plan.cc',
  'link/gnu/sizes.cc',
  'link/gnu_table_order.cc',
  'link/layout.cc',
  'link/linker.cc',
  'link/linker_write.cc',
  'link/name_contests.cc',
  'link/reported.cc',
  'link/standings.cc',
  'model/bindings.cc',
  'model/catalog.cc',
  'model/changes.cc',
  'model/derivations.cc',
  'model/detail_index.cc',
  'model/details.cc',
  'model/dict.cc',
  'model/facts.cc',
  'model/indexes.cc',
  'model/member_index.cc',
  'model/strings.cc',
  'model/type_table.cc',
  'query/alignment.cc',
  'query/arrays.cc',
  'query/c_lookup.cc',
  'query/c_numbers.cc',
  'query/claims.cc',
  'query/compare.cc',
  'query/declaration.cc',
  'query/declaration_walk.cc',
  'query/details.cc',
  'query/fields.cc',
  'query/growth.cc',
  'query/layout.cc',
  'query/lookup.cc',
  'query/loops.cc',
  'query/member_walk.cc',
  'query/members.cc',
  'query/number_names.cc',
  'query/packing.cc',
  'query/scalars.cc',
  'query/symbol_index.cc',
  'query/symbol_match.cc',
  'query/symbols.cc',
  'query/tags.cc',
  'query/type_name.cc',
  'query/types.cc',
  'read/inflate.cc',
  'read/long_names.cc',
  'read/records.cc',
  'search/mentions.cc',
  'search/near_names.cc',
  'search/search.cc',
  'source/definition.cc',
  'source/header.cc',
  'source/header_drafter.cc',
  'source/header_frame.cc',
  'source/header_names.cc',
  'source/identifiers.cc',
  'source/layout_plan.cc',
  'source/numbers.cc',
  'source/printer.cc',
  'source/printer_members.cc',
  'support/bytes.cc',
  'support/last_error.cc',
  'support/mapping.cc',
  'support/messages.cc',
  'support/mutex.cc',
  'support/parallel.cc',
  'support/result.cc',
  'support/settings.cc',
  'survey/patterns.cc',
  'survey/program.cc',
  'survey/reduce.cc',
  'survey/selection.cc',
  'values/format.cc',
  'values/literals.cc',
  'values/places.cc',
  'values/scalars.cc',
  'write/compress.cc',
  'write/file_identity_bsd.cc',
  'write/file_identity_linux.cc',
  'write/output.cc',
  'write/sort_names.cc',
  'write/string_table.cc',
  'write/write.cc',
)

# Only libctf, not libctf-nobfd, opens files.
file_sources = files(
  'api/open_file.cc',
  'container/ar.cc',
  'container/bfd.cc',
  'container/build_id.cc',
  'container/debug_file.cc',
  'container/debug_paths.cc',
  'container/elf.cc',
  'container/elf_ctf.cc',
  'container/file.cc',
  'container/file_source.cc',
  'container/provenance.cc',
  'container/static_library.cc',
)

no_file_sources = files('api/no_files.cc')

cpp = meson.get_compiler('cpp')
library_dir = meson.current_build_dir()
library_deps = [zlib_dep, deflate_dep, threads_dep]

compile_args = cpp.get_supported_arguments(
  '-ffunction-sections',
  '-fdata-sections',
  '-fno-semantic-interposition',
  # Many Intel processors decode a jump anew each time if it lies across such a boundary.
  '-Wa,-mbranches-within-32B-boundaries',
  # A new kind must not slip through a switch, by a default or otherwise.
  '-Werror=switch',
  '-Werror=switch-enum',
)
if not get_option('debug')
  compile_args += '-DNDEBUG'
endif
if deflate_dep.found()
  compile_args += '-DHAVE_LIBDEFLATE'
endif

# Every linker run loads this library, and a shared libstdc++ would double a short one's time.
# libgcc_s stays shared so that a callback's exception can unwind through us. The static runtime
# allocates a pool that it never frees, so the library stays loaded after dlclose.
link_args = cpp.get_supported_link_arguments(
  '-static-libstdc++',
  '-Wl,--exclude-libs,ALL',
  '-Wl,--gc-sections',
  '-Wl,-Bsymbolic-functions',
  '-Wl,-z,nodelete',
)

objects = {}
foreach name, sources : {'core': core_sources, 'files': file_sources, 'no-files': no_file_sources}
  part = static_library(
    name,
    sources,
    cpp_args: compile_args,
    cpp_pch: name == 'core' ? ['model/precompiled.h'] : [],
    dependencies: library_deps,
    gnu_symbol_visibility: 'inlineshidden',
    include_directories: public_headers,
    pic: true,
  )
  objects += {name: part.extract_all_objects(recursive: false)}
endforeach

flavours = {
  'ctf': {
    'objects': [objects['core'], objects['files']],
    'script': version_script,
    'script_path': meson.project_source_root() / 'abi/libctf.map',
  },
  'ctf-nobfd': {
    'objects': [objects['core'], objects['no-files']],
    'script': nobfd_version_script,
    'script_path': nobfd_version_script.full_path(),
  },
}
foreach name, flavour : flavours
  common = {
    'objects': flavour['objects'],
    'dependencies': library_deps,
    'install': true,
    'install_dir': installed_libraries,
  }
  shared = shared_library(
    name,
    link_args: link_args + ('-Wl,--version-script=' + flavour['script_path']),
    link_depends: flavour['script'],
    soversion: '0',
    version: '0.0.0',
    kwargs: common,
  )
  variable = 'lib' + name.underscorify()
  set_variable(variable + '_shared', shared)
  set_variable(variable + '_static', static_library(name, kwargs: common))
  set_variable(
    variable + '_dep',
    declare_dependency(
      link_with: shared,
      include_directories: public_headers,
      dependencies: zlib_dep.partial_dependency(compile_args: true, includes: true),
    ),
  )
endforeach

meson.override_dependency('libctf', libctf_dep)
meson.override_dependency('libctf-nobfd', libctf_nobfd_dep)

install_headers(
  '../include/ctf.h',
  '../include/ctf-api.h',
  '../include/ctf-ext.h',
  install_dir: installed_headers,
)
