FROM node:24-slim AS dependencies
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --include=dev --ignore-scripts --no-audit --no-fund
COPY tsconfig.json ./
COPY libs libs
COPY apps apps
RUN npm run build

FROM node:24-slim
WORKDIR /app
COPY package.json ./
COPY --from=dependencies /app/node_modules node_modules
COPY --from=build /app/dist/libs dist/libs
COPY --from=build /app/dist/apps dist/apps
COPY examples examples
RUN ln -s /app/dist/apps/cli/src/main.js /usr/local/bin/baton
ENV NODE_ENV=production BATON_HOST=0.0.0.0
# Mount baton.json and its tool modules here.
WORKDIR /workspace
USER node
EXPOSE 7400
ENTRYPOINT ["baton"]
CMD ["serve", "all"]
