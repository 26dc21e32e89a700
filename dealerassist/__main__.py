from dealerassist.cli import main

main(prog_name="dealerassist")
