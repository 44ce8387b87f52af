# In a folder of their own, since bash's script has the name of the program.
if not meson.can_run_host_binaries()
  message('ctftool cannot run here, so "ctftool --completion SHELL" is left to the packager')
  subdir_done()
endif

foreach shell, path : {
  'bash': ['bash-completion/completions', 'ctftool'],
  'zsh': ['zsh/site-functions', '_ctftool'],
}
  custom_target(
    output: path[1],
    command: [ctftool, '--completion', shell],
    capture: true,
    install: true,
    install_dir: get_option('datadir') / path[0],
  )
endforeach
