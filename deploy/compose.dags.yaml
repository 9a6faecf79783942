# Lets healer read DAG files, when it runs on the access point:
#     docker compose -f compose.yaml -f compose.dags.yaml up --detach
services:
  healer:
    # Docker gives a capability only to root. The entry point drops to healer's account, and keeps DAC_READ_SEARCH.
    # That reads any local file. Where healer's account can read DAG files without it, delete these two lines.
    user: "0:0"
    cap_add: [DAC_READ_SEARCH, SETGID, SETUID]
    environment:
      # healer opens files only for a schedd on its own host, so the container takes the host's name.
      _CONDOR_NETWORK_HOSTNAME: ${HEALER_HOST:?set it to the output of condor_config_val FULL_HOSTNAME}
    volumes:
      - /home:/home:ro,rslave  # and any other folder that holds DAGs, at the same path
      - /etc/passwd:/etc/passwd:ro  # healer checks that a file is its job's owner's
      - /etc/group:/etc/group:ro
