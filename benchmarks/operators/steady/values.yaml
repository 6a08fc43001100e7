tag: "1"
settings: {}
farewell: false
