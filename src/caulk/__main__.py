from caulk.cli.main import main

main(prog_name="caulk")
