# What random CRDs are made of: a schema, and values to try. The first value is valid. Model-written.

# Strings and numbers
- {schema: {type: string, minLength: 2, maxLength: 4}, values: [ab, a, 日本, 日本語です, abcd, ""]}
- {schema: {type: string, pattern: '^[a-z]\d+(?i:x)?$'}, values: [a1, a1X, A1, "a1\n", a٣, ""]}
- {schema: {type: string, enum: [Fast, Slow], nullable: true, default: Fast}, values: [Fast, Slow, fast, null, ""]}
- {schema: {type: integer, minimum: 1, maximum: 10, exclusiveMaximum: true}, values: [1, 0, 9, 10, 1.5, "1"]}
- {schema: {type: integer, multipleOf: 3, enum: [0, 3, 4]}, values: [3, 0, 4, 6, -3]}
- {schema: {type: integer, format: int32}, values: [1, 4294967296, 9007199254740993, 1.0e+30]}
- {schema: {type: number, minimum: 0.5, exclusiveMinimum: true, maximum: 2.5}, values: [1.5, 0.5, 0, 1, 2, 2.5, 2.6, 3]}
- {schema: {type: number, multipleOf: 0.1}, values: [0.5, 0.3, 0.7, 1.1, 0.25, 2]}
- {schema: {type: number, enum: [1, 2.5]}, values: [1, 2.5, 1.5, 2]}
- {schema: {type: boolean}, values: [true, false, "true", 0]}
- schema: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}], pattern: '^\d+%$'}
  values: [5, 5%, "5", 1.5, true]

# Formats
- {schema: {type: string, format: date}, values: ["2024-02-29", "2025-02-29", "2025-1-1", "2025-01-01T00:00:00Z"]}
- schema: {type: string, format: date-time}
  values: ["2025-01-01T00:00:00Z", "2025-01-01t10:00:00.5+02:00", "2025-01-01T24:00:00Z", "2025-01-01 10:00:00Z"]
- {schema: {type: string, format: duration}, values: [1h30m, 3 days, 2w, "30", P1D, soon, "0", -1.5s, 1 fortnight]}
- {schema: {type: string, format: byte}, values: [aGk=, aGk, "", "+/8=", "-_8="]}
- {schema: {type: string, format: hostname}, values: [example.com, a-b, ab-c, a.b, 1.2.3.4, é.example, a_b.com, example.com., ""]}
- {schema: {type: string, format: email}, values: [a@b.c, a@b, "A <a@b.c>", a.@b.c, a b@c, a, "@b", a@b@c, é@b]}
- {schema: {type: string, format: ipv4}, values: [1.2.3.4, 01.2.3.4, 1.2.3, 256.1.1.1, "::ffff:1.2.3.4", "::1"]}
- {schema: {type: string, format: ipv6}, values: ["::1", "::ffff:1.2.3.4", "fe80::1%eth0", "00001::", 1.2.3.4]}
- {schema: {type: string, format: cidr}, values: [10.0.0.0/8, 010.0.0.1/08, 10.0.0.0/33, "fd00::/129", "::/0", 10.0.0.0]}
- {schema: {type: string, format: mac}, values: ["00:1a:2b:3c:4d:5e", 00-1A-2B-3C-4D-5E, 001a.2b3c.4d5e, "00:1a:2b", 001a2b3c4d5e]}
- {schema: {type: string, format: uri}, values: ["https://a.b/c", /a, a.b/c, "mailto:a@b", "http://a b", "*"]}
- schema: {type: string, format: uuid4}
  values: [123e4567-e89b-42d3-a456-426614174000, 123E4567E89B42D3A456426614174000, 123e4567-e89b-12d3-a456-426614174000]
- {schema: {type: string, format: isbn}, values: ["0321751043", 978-0321751041, 080442957X, "0321751044", "9780321751042"]}
- {schema: {type: string, format: creditcard}, values: [4111 1111 1111 1111, "4111111111111112", "378282246310005", "1"]}
- {schema: {type: string, format: ssn}, values: [111-11-1111, 111 11 1111, "111111111", 11-111-1111]}
- {schema: {type: string, format: hexcolor}, values: ["#fff", FFFFFF, "#ffff", red]}
- {schema: {type: string, format: rgbcolor}, values: ["rgb(0,128,255)", "rgb( 1, 2, 3 )", "rgb(256,0,0)", "rgb(01,0,0)"]}
- {schema: {type: string, format: bsonobjectid}, values: [507f1f77bcf86cd799439011, 507F1F77BCF86CD799439011, 507f]}
- {schema: {type: string, format: unheard-of}, values: [a, "", 1]}

# Combined schemas, lists and resources
- schema:
    type: object
    properties: {a: {type: string}, b: {type: integer}, c: {type: integer}}
    oneOf: [{required: [a]}, {required: [b], properties: {b: {minimum: 1}}}]
    not: {required: [c], properties: {c: {minimum: 5}}}
  values: [{a: x}, {b: 1}, {b: 0}, {a: x, b: 1}, {a: x, b: 0}, {}, {a: x, c: 1}, {a: x, c: 9}, {a: z, c: 1}]
- {schema: {type: string, allOf: [{minLength: 2}, {pattern: ^v}], not: {enum: [v0]}}, values: [v1, v, "12", v0, ""]}
- {schema: {type: array, minItems: 1, x-kubernetes-list-type: set, items: {type: integer}}, values: [[1, 2], [], [1, 1, 1], [null]]}
- schema:
    type: array
    x-kubernetes-list-type: map
    x-kubernetes-list-map-keys: [port, protocol]
    items: {type: object, required: [port], properties: {port: {type: integer}, protocol: {type: string, default: TCP}}}
  values: [[{port: 1}], [{port: 1}, {port: 1, protocol: UDP}], [{port: 1}, {port: 1, protocol: TCP}], [{}], [1]]
- schema: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
  values:
  - {apiVersion: v1, kind: Pod}
  - {apiVersion: a/b/c, kind: Pod}
  - {apiVersion: v1, kind: My_Kind}
  - {kind: Pod}
  - {apiVersion: v1, kind: Pod, metadata: {name: "A:b", namespace: a}}
  - {apiVersion: v1, kind: Pod, metadata: {name: a/b}}
  - {apiVersion: v1, kind: Pod, metadata: {labels: {a: "@"}}}
- {schema: {x-kubernetes-preserve-unknown-fields: true}, values: [{a: [1]}, 1, null, []]}

# Rules
- schema:
    type: object
    properties: {min: {type: integer}, max: {type: number}, a.b: {type: string, maxLength: 5}, in: {type: boolean, nullable: true}}
    x-kubernetes-validations:
    - {rule: "double(self.min) <= self.max", messageExpression: "'min is ' + (self.min > 2 ? 'big' : 'small')", fieldPath: .min}
    - {rule: "!has(self.a__dot__b) || has(self.__in__)", reason: FieldValueRequired, fieldPath: "['a.b']", message: needs in}
  values: [{min: 1, max: 2}, {min: 3, max: 2.5}, {max: 1}, {min: 1, max: 1, a.b: x, in: true}, {min: 1, max: 1, a.b: x, in: null}]
- schema:
    type: object
    properties: {from: {type: string, format: date}, until: {type: string, format: date-time}, for: {type: string, format: duration}}
    x-kubernetes-validations: [{rule: "self.from + self.for <= self.until", reason: FieldValueForbidden}]
  values:
  - {from: "2025-01-01", for: 1d, until: "2025-01-02T00:00:00Z"}
  - {from: "2025-01-01", for: 1d, until: "2025-01-02T00:00:00+01:00"}
  - {from: "2025-01-01", for: 1h, until: "2025-01-01T00:00:00-01:00"}
- schema: {type: string, format: byte, maxLength: 12, x-kubernetes-validations: [{rule: "size(self) == 2"}]}
  values: [aGk=, aGkh, "+/8="]
- schema:
    x-kubernetes-int-or-string: true
    x-kubernetes-validations: [{rule: "type(self) == string ? self == '100%' : self < 5"}]
  values: [1, 100%, 5, 1%]
- schema:
    type: array
    maxItems: 4
    x-kubernetes-list-type: set
    items: {type: string, maxLength: 4}
    x-kubernetes-validations: [{rule: "self + ['b'] == ['b', 'a']"}, {rule: "self.all(x, x.matches('^[a-z]$'))"}]
  values: [[a], [a, b], [b, a], [b], [a, C]]
- schema:
    type: object
    maxProperties: 4
    additionalProperties: {type: string, maxLength: 8, nullable: true, x-kubernetes-validations: [{rule: isQuantity(self)}]}
    x-kubernetes-validations: [{rule: "'a-b' in self"}]
  values: [{a-b: 1Gi}, {a-b: lots}, {a-b: null}, {c: "1"}]
- {schema: {type: string, maxLength: 4, x-kubernetes-validations: [{rule: self == oldSelf, message: is immutable}]}, values: [a, b, longer]}
- {schema: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf}, {rule: 10 / self > 1}]}, values: [2, 1, 3, 0, 20]}
- schema: {type: integer, x-kubernetes-validations: [{rule: "oldSelf.hasValue() || self == 1", optionalOldSelf: true}]}
  values: [1, 2, null]
- schema:
    type: array
    maxItems: 3
    x-kubernetes-list-type: map
    x-kubernetes-list-map-keys: [id]
    items: {type: object, required: [id], properties: {id: {type: integer}, size: {type: integer}}}
    x-kubernetes-validations: [{rule: "self == oldSelf || size(self + oldSelf) > size(oldSelf)"}]
  values: [[{id: 1, size: 1}, {id: 2}], [{id: 2}, {id: 1, size: 1}], [{id: 1, size: 2}, {id: 2}], [{id: 3}], [{id: 2}]]
