foreach command, common : sun_commands
  sun_tools += executable(
    command,
    cpp_args: ['-DRUN_COMMAND=run_' + command, '-DSYSTEM=@0@_system'.format(system)],
    install_dir: sun_tools_dir / system,
    kwargs: common,
  )
endforeach
