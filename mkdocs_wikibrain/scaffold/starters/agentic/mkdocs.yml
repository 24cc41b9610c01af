      agents:
        backend: {role: Backend engineer, team: platform, domains: [backend], clients: [example]}
      work_types:
        api-bug: backend
