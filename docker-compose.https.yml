# HTTPS, with a certificate that Caddy gets and renews. Put these in .env, and every command uses this file:
#   COMPOSE_FILE=docker-compose.yml:docker-compose.https.yml
#   PUNK_DOMAIN=punk.example.org

x-https: &https
  environment:
    PUNK_URL: https://${PUNK_DOMAIN:?set PUNK_DOMAIN to the site's host name}
    # Only the proxy can reach the web server, and it replaces any forwarding headers that a caller sends.
    PUNK_PROXIES: "*"

services:
  migrate: *https
  live: *https
  default: *https
  analysis: *https
  beat: *https
  web:
    <<: *https
    ports: !reset []

  proxy:
    image: caddy:2
    restart: unless-stopped
    command: [caddy, reverse-proxy, --from, "${PUNK_DOMAIN}", --to, "web:8000"]
    ports:
      - 80:80
      - 443:443
    networks: [default, public]
    volumes:
      - certificates:/data
    depends_on:
      - web
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "443"]
      interval: 30s

networks:
  # On a network without IPv6, Docker relays IPv6 visitors from its own address, so they would share its limits.
  public:
    enable_ipv6: ${PUNK_IPV6:-true}

volumes:
  certificates:
