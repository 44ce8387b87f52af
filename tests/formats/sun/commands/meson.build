commands_env = harness_env
commands_env.append('PYTHONPATH', meson.current_source_dir() / '..')

commands_cases = {
  'dump_samples': [['fixtures'], ['samples']],
  'dump': [[]],
  'samples': [['fixtures', 'gcc'], ['fixtures', 'clang'], ['samples', 'gcc'], ['samples', 'clang']],
  'callers': [['gcc'], ['clang']],
  'illumos_rules': [['gcc', '-gdwarf-2'], ['gcc', '-gdwarf-5'], ['clang', '-gdwarf-5']],
  'options': [[]],
  'failures': [[]],
  'sections': [[]],
}
foreach name, cases : commands_cases
  foreach arguments : cases
    test(
      ' '.join(['commands', name] + arguments),
      python,
      args: [files('test_@0@.py'.format(name)), sun_tools_build_dir, arguments],
      env: commands_env,
      depends: [harness_depends, sun_tools],
      suite: ['formats', 'sun', 'commands'] + (
        'samples' in arguments or 'clang' in arguments ? ['exhaustive'] : []
      ),
      timeout: 300,
    )
  endforeach
endforeach
