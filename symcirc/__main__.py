from symcirc.cli import main

main(prog_name="symcirc")
