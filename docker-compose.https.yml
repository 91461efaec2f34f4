# HTTPS, with a certificate that Caddy gets and renews. With PUNK_DOMAIN=punk.example.org in .env:
#   docker compose -f docker-compose.yml -f docker-compose.https.yml up --build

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
    volumes:
      - certificates:/data
    depends_on:
      - web
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "443"]
      interval: 30s

volumes:
  certificates:
