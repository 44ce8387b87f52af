# In a folder of their own, since bash's script has the name of the program.
if not meson.can_run_host_binaries()
  message('ctftool cannot run here, so there are no completion scripts')
  subdir_done()
endif

foreach shell, path : {
  'bash': ['bash-completion/completions', 'ctftool'],
  'zsh': ['zsh/site-functions', '_ctftool'],
}
  custom_target(
    output: path[1],
    command: [ctftool, '--generate-completion', shell],
    capture: true,
    install: true,
    install_dir: get_option('datadir') / path[0],
  )
endforeach
