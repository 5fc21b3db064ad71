# On a Ray cluster of your own: `serve deploy examples/serve.yaml`. Keys and the token are read from the head node's
# PLAYPROOF_API_KEY and PLAYPROOF_TOKEN. With no token, only requests from that node itself are answered.
proxy_location: HeadOnly
http_options:
  host: 127.0.0.1
  port: 8000
applications:
  - name: playproof
    route_prefix: /
    import_path: playproof.serve.app:build
    args: # any settings
      gate_actors: 2
      max_cost: 0.25
